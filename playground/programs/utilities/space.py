"""`dd`, `fallocate` and `du`: taking up the space on a disk, and counting it."""

import errno
import math
import posixpath
from collections.abc import Iterator

from playground.host.call import ProgramCall
from playground.host.filler import length_of
from playground.host.permissions import failure
from playground.host.processes.call import TaskCall
from playground.host.processes.state import WHOLE_CPU_MILLIS
from playground.host.program import ProgramError
from playground.programs.options import parse_options
from playground.programs.utilities.failures import complain, is_busybox
from playground.programs.utilities.operands import ENDLESS, from_device, parse_size, read_operand

_BYTES_IN_A_MS = 2**20
_BLOCK = 4096
_HARMLESS = {"fsync", "fdatasync", "direct", "dsync", "sync", "fullblock", "nocache"}
"""Conversions and flags that change only how the bytes get there."""


def dd(call: ProgramCall) -> int:
    given = dict(arg.partition("=")[::2] for arg in call.args)
    appends = given.get("oflag") == "append" and given.get("conv") == "notrunc"
    flags = {it for it in ("conv", "iflag", "oflag") if appends or _HARMLESS.issuperset(given.get(it, "").split(","))}
    if unknown := given.keys() - {"if", "of", "bs", "count", "skip", "status", *flags}:
        raise ProgramError(f"{min(unknown)} is not simulated here")
    numbers = {name: parse_size(given[name]) for name in ("bs", "count", "skip") if name in given}
    if bad := [name for name, number in numbers.items() if number is None or (name == "bs" and not number)]:
        raise ProgramError(f"invalid number: ‘{given[bad[0]]}’")
    block, count = numbers.get("bs") or 512, numbers.get("count")
    start, wanted = block * (numbers.get("skip") or 0), None if count is None else block * count
    source, target, is_cut = given.get("if", "-"), given.get("of", "/dev/stdout"), False
    if isinstance(call, TaskCall) and source in ENDLESS and target == "/dev/null" and wanted is None:
        call.use(WHOLE_CPU_MILLIS, block, None)
        return 0
    try:
        if source in ENDLESS and target not in ("/dev/stdout", "/dev/null"):
            size = _fill(call, source, target, wanted, appends=appends)
            is_cut = size != wanted
        else:
            if source in ENDLESS and wanted is not None:
                content = from_device(call, source, wanted)
            else:
                content = read_operand(call, source, as_stored=not start and wanted is None)
                content = content[start : None if wanted is None else start + wanted]
            size = length_of(content)
            if target == "/dev/stdout":
                call.out_bytes(content)
            elif appends:
                call.files.append(target, content)
            elif target != "/dev/null":
                call.files.write(target, content, makes_folders=False)
    except OSError as error:
        opening = "can't open" if is_busybox(call) else "failed to open"
        raise ProgramError(f"{opening} '{error.filename}': {error.strerror}") from None
    if is_cut:
        call.err(f"dd: error writing '{target}': No space left on device\n")
    if given.get("status") != "none":
        written = f"{size // block}+{int(size % block > 0)} records"
        read = f"{size // block + 1}+0 records" if is_cut else written
        call.err(f"{read} in\n{written} out\n{size} bytes copied\n")
    if isinstance(call, TaskCall) and size > _BYTES_IN_A_MS:
        call.use(0, block, size // _BYTES_IN_A_MS)
    return int(is_cut)


def fill_up(call: TaskCall) -> int:
    """In the place of `cat DEVICE > FILE`."""
    call.name = "cat"
    call.use(0, 0, _fill(call, call.args[0], call.args[1], None) // _BYTES_IN_A_MS + 1)
    raise ProgramError("write error: No space left on device")


def fallocate(call: ProgramCall) -> int:
    options, paths = parse_options(call, "l:", {"length=": "l"})
    if "l" not in options or len(paths) != 1:
        raise ProgramError("no length argument specified" if paths[:1] == paths[-1:] != [] else "no filename specified")
    if not (size := parse_size(options["l"])):
        raise ProgramError("invalid length value specified")
    (path,), files = paths, call.files
    if (missing := size - (files.size(path) if files.exists(path) else 0)) > _room(call, path):
        files.append(path, b"")
        subject = f"fallocate '{path}'" if is_busybox(call) else "fallocate failed"
        raise ProgramError(f"{subject}: No space left on device")
    if missing > 0:
        _fill(call, "/dev/zero", path, missing, appends=True)
    if isinstance(call, TaskCall):
        call.use(0, 0, 1)
    return 0


def du(call: ProgramCall) -> int:
    long = {"summarize": "s", "human-readable": "h", "all": "a", "total": "c", "max-depth=": "d", "bytes": "b"}
    options, paths = parse_options(call, "shackmxbd:", long)
    if (depth := 0 if "s" in options else parse_size(options.get("d", "100"))) is None:
        raise ProgramError(f"invalid maximum depth ‘{options['d']}’")
    status = 0

    def show(size: int, path: str) -> None:
        unit = 1 if "b" in options else 2**20 if "m" in options else 1024
        call.out(f"{_human(call, size) if 'h' in options else math.ceil(size / unit)}\t{path}\n")

    def sizes(path: str, level: int) -> Iterator[int]:
        nonlocal status
        try:
            file_type = call.files.status(path, follow=False).file_type
            names = call.files.list_dir(path) if file_type == "directory" else ()
        except OSError as error:
            verb = "access" if error.errno == errno.ENOENT else "read directory"
            status = complain(call, error, f"cannot {verb} '{{}}'", "{}" if verb == "access" else "can't open '{}'")
            return
        size = call.files.size(path) if file_type == "file" else _BLOCK * (file_type == "directory")
        size = size if "b" in options else math.ceil(size / _BLOCK) * _BLOCK
        size += sum(each for name in names for each in sizes(posixpath.join(path, name), level + 1))
        if level <= depth and (file_type == "directory" or not level or "a" in options):
            show(size, path)
        yield size

    total = sum(size for path in paths or ["."] for size in sizes(path, 0))
    if "c" in options:
        show(total, "total")
    return status


def _fill(call: ProgramCall, device: str, path: str, wanted: int | None, *, appends: bool = False) -> int:
    """Write as much of what is wanted as there is room for, and return how much that is."""
    if call.files.absolute(path).startswith("/dev/") and not call.files.absolute(path).startswith("/dev/shm/"):
        raise failure(errno.EACCES, path)
    call.files.open(path, ">>" if appends else ">")
    room = _room(call, path)
    size = room if wanted is None else min(wanted, room)
    call.files.append(path, from_device(call, device, size, may_mark=True))
    return size


def _room(call: ProgramCall, path: str) -> int:
    if isinstance(call, TaskCall):
        call.save_files()
    return max(0, call.host.room_at(call.files.real_path(path)))


def _human(call: ProgramCall, size: int) -> str:
    power = min((size.bit_length() - 1) // 10, 3) if size else 0
    amount = size / 1024**power
    if not power:
        return str(size)
    if is_busybox(call):
        return f"{amount:.1f}{'KMG'[power - 1]}"
    return f"{math.ceil(amount * 10) / 10 if amount < 10 else math.ceil(amount)}{'KMG'[power - 1]}"
