"""`gzip` and `tar`. They read and write only through the host's `Files`."""

import errno
import fnmatch
import gzip as gzip_format
import io
import posixpath
import re
import stat
import tarfile
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime

from playground.host.call import ProgramCall
from playground.host.filler import spelled_out
from playground.host.program import ProgramError
from playground.host.stops import LimitReached, format_size
from playground.host.tree import MAX_FILES
from playground.machinery.clock import SECOND_MS
from playground.programs.options import parse_options
from playground.programs.utilities.operands import Operands, read_operand

_MAGIC = b"\x1f\x8b"
_FATAL = "\ntar: Error is not recoverable: exiting now"
_TAR_OPTIONS = {
    "no-same-permissions": "no-same-permissions",

    "create": "c", "extract": "x", "list": "t", "file=": "f", "gzip": "z", "verbose": "v", "directory=": "C",
    "to-stdout": "O", "strip-components=": "strip", "exclude=": "exclude", "no-same-owner": "o",
}  # fmt: skip


def gzip(call: ProgramCall) -> int:
    long = {"decompress": "d", "stdout": "c", "keep": "k", "force": "f", "test": "t", "best": "9", "fast": "1"}
    options, paths = parse_options(call, "dckftnq123456789", long)
    unpacks, to_stdout = call.name != "gzip" or bool({"d", "t"} & set(options)), call.name == "zcat" or "c" in options
    call.name = "gzip"
    operands, files = Operands(call, paths), call.files
    for path, content in operands:
        target = re.sub(r"\.gz$", "", re.sub(r"\.tgz$", ".tar", path)) if unpacks else f"{path}.gz"
        if target == path != "-" and not to_stdout:
            raise ProgramError(f"{path}: unknown suffix -- ignored", 2)
        result = _unpacked(call, content) if unpacks else gzip_format.compress(content, 6, mtime=0)
        if result is None:
            problem = "unexpected end of file" if _MAGIC.startswith(content[:2]) else "not in gzip format"
            call.err(f"\ngzip: {'stdin' if path == '-' else path}: {problem}\n")
            return 1
        if "t" in options:
            continue
        if to_stdout or path == "-":
            call.out_bytes(result)
        elif files.exists(target) and "f" not in options:
            raise ProgramError(f"{target} already exists;\tnot overwritten", 2)
        else:
            files.write(target, result)
            if "k" not in options:
                files.remove(path)
    return operands.status


def _unpacked(call: ProgramCall, content: bytes) -> bytes | None:
    limit = call.host.limits.file_bytes
    try:
        result = gzip_format.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
    except (OSError, EOFError, zlib.error):
        return None
    if len(result) > limit:
        raise LimitReached(f"{format_size(limit)} from one archive")
    return result if content else None


def tar(call: ProgramCall) -> int:
    if call.args and not call.args[0].startswith("-"):
        letters, *rest = call.args
        call.args = [
            it for letter in letters for it in (f"-{letter}", *([rest.pop(0)] if letter in "fC" and rest else []))
        ]
        call.args += rest
    excluded = [arg.partition("=")[2] for arg in call.args if arg.startswith("--exclude=")]
    options, names = parse_options(call, "cxtzvOpomf:C:", _TAR_OPTIONS)
    if len({"c", "x", "t"} & set(options)) != 1:
        raise ProgramError("You must specify one of the '-Acdtrux', '--delete' or '--test-label' options", 2)
    failed = 1 if call.host.dialect == "busybox" else 2
    if not call.files.is_dir(folder := options.get("C", ".")):
        if call.host.dialect == "busybox":
            raise ProgramError(f"can't change directory to '{folder}': No such file or directory")
        raise ProgramError(f"{folder}: Cannot open: No such file or directory{_FATAL}", 2)
    excluded += [options["exclude"]] if "exclude" in options else []
    try:
        problems = _create(call, options, names, excluded) if "c" in options else _read(call, options, names)
    except OSError as error:
        raise ProgramError(f"{error.filename}: Cannot open: {error.strerror}{_FATAL}", failed) from None
    if problems and call.host.dialect == "busybox" and "x" in options:
        raise ProgramError(problems[0])
    if problems:
        raise ProgramError("\ntar: ".join([*problems, "Exiting with failure status due to previous errors"]), failed)
    return 0


def _create(call: ProgramCall, options: dict[str, str], names: list[str], excluded: list[str]) -> list[str]:
    if not names:
        raise ProgramError("Cowardly refusing to create an empty archive", 2)
    if any(name.startswith("/") for name in names):
        call.err("tar: Removing leading `/' from member names\n")
    files, packed, problems, target = call.files, io.BytesIO(), [], options.get("f", "-")
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT) as archive:
        for name in (found for it in names for found in _below(call, options.get("C", "."), it, excluded)):
            path, member = posixpath.join(options.get("C", "."), name), tarfile.TarInfo(name.lstrip("/"))
            try:
                entry = files.status(path, follow=False)
                content = files.read(path) if entry.file_type == "file" else b""
            except OSError as error:
                problems.append(f"{name}: Cannot {'open' if files.exists(path) else 'stat'}: {error.strerror}")
                continue
            content = spelled_out(content, call.host.limits.file_bytes)
            member.mode, member.uid, member.gid, member.size = entry.mode, entry.owner, entry.group, len(content)
            member.mtime = call.now_ms // SECOND_MS
            if entry.file_type != "file":
                member.type = tarfile.DIRTYPE if entry.file_type == "directory" else tarfile.SYMTYPE
                member.linkname = files.read_link(path) if member.issym() else ""
            archive.addfile(member, io.BytesIO(content))
            if "v" in options:
                (call.err if target == "-" else call.out)(f"{name.rstrip('/')}{'/' * member.isdir()}\n")
    content = gzip_format.compress(packed.getvalue(), 6, mtime=0) if "z" in options else packed.getvalue()
    call.out_bytes(content) if target == "-" else files.write(target, content, makes_folders=False)
    return problems


def _below(call: ProgramCall, folder: str, name: str, excluded: list[str]) -> Iterator[str]:
    if any(fnmatch.fnmatchcase(f"/{name}", f"*/{pattern.rstrip('/')}") for pattern in excluded):
        return
    yield name
    if (
        call.files.is_dir(path := posixpath.join(folder, name))
        and call.files.status(path, follow=False).file_type != "symlink"
    ):
        for child in call.files.list_dir(path):
            yield from _below(call, folder, posixpath.join(name, child), excluded)


def _read(call: ProgramCall, options: dict[str, str], names: list[str]) -> list[str]:
    content = read_operand(call, options.get("f", "-"))
    if "z" in options or content.startswith(_MAGIC):
        content = _unpacked(call, content) or b""
    problems, unmatched = [], dict.fromkeys(names)
    try:
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
            for count, member in enumerate(archive):
                if count == MAX_FILES or member.size > len(content):
                    raise LimitReached(f"{MAX_FILES} files, or their own size, from one archive")
                matching = [name for name in names if f"{member.name}/".startswith(f"{name.rstrip('/')}/")]
                unmatched = {name: None for name in unmatched if name not in matching}
                if matching or not names:
                    problems += _take(call, options, archive, member)
    except tarfile.TarError:
        problems.append("This does not look like a tar archive")
    return problems + [f"{name}: Not found in archive" for name in unmatched]


def _take(call: ProgramCall, options: dict[str, str], archive: tarfile.TarFile, member: tarfile.TarInfo) -> list[str]:
    files, shown = call.files, f"{member.name}{'/' * member.isdir()}\n"
    if "t" in options:
        call.out(_long_line(member) + shown if "v" in options else shown)
        return []
    stream = archive.extractfile(member) if member.isfile() else None
    content = stream.read() if stream else b""
    if "O" in options:
        call.out_bytes(content)
        return []
    if ".." in (parts := member.name.lstrip("/").split("/")):
        return [f"{member.name}: Member name contains '..'"]
    if not (parts := parts[int(options["strip"]) if options.get("strip", "").isdecimal() else 0 :]):
        return []
    call.out(shown * ("v" in options))
    path = posixpath.join(options.get("C", "."), *parts)
    try:
        if member.isdir():
            files.make_dir(path, parents=True)
        elif member.issym():
            files.link(member.linkname, path)
        else:
            files.write(path, content)
            files.chmod(path, member.mode)
            if call.host.user.can("CHOWN") and "o" not in options:
                files.chown(path, member.uid, member.gid)
    except OSError as error:
        if call.host.dialect == "busybox" and (files.exists(path) or error.errno == errno.EROFS):
            return [f"can't remove old file {member.name}: {error.strerror}"]
        return [f"{member.name}: Cannot open: {error.strerror}"]
    return []


def _long_line(member: tarfile.TarInfo) -> str:
    mode = stat.filemode(
        member.mode | (stat.S_IFDIR if member.isdir() else stat.S_IFLNK if member.issym() else stat.S_IFREG)
    )
    owner = f"{member.uname or member.uid}/{member.gname or member.gid}"
    moment = datetime.fromtimestamp(min(max(member.mtime, 0), 2**32), UTC)
    return f"{mode} {owner} {member.size:{max(1, 18 - len(owner))}} {moment:%Y-%m-%d %H:%M} "
