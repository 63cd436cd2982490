"""A lesson's files as a zip, and back. Nothing is ever unpacked to disk."""

import codecs
import io
import posixpath
import re
import stat
import unicodedata
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from playground.course.format.bundle import LESSON_FILE, LessonFiles, check_sizes, is_litter, is_source
from playground.course.problems import LessonError, Problem
from playground.limits import MIB

MAX_ZIP_BYTES = 3 * MIB
MAX_ENTRIES = 1000
MAX_PATH_LENGTH = 400

_ENCRYPTED = 0x1
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)
_ODD_CHARACTER = re.compile(r"[\x00-\x1f\x7f]")

PathParts = tuple[str, ...]

# macOS writes names in UTF-8 without marking them so, and Windows in an unnamed code page. zipfile takes no `errors`,
# so this codec lets the folder around a lesson have such a name.
_NAMES = "utf_8_replacing"
_CODEC = codecs.CodecInfo(codecs.utf_8_encode, lambda data, errors="": codecs.utf_8_decode(data, "replace", True))
codecs.register({_NAMES: _CODEC}.get)


def to_zip(name: str, files: LessonFiles) -> bytes:
    """The same files give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in sorted(files):
            entry = zipfile.ZipInfo(f"{name}/{path}")
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, files[path], zipfile.ZIP_DEFLATED)
    return content.getvalue()


def from_zip(content: bytes) -> tuple[str, LessonFiles]:
    """The name of the folder around the files, which is empty if there is none, and the files. Raises `LessonError`."""
    if len(content) > MAX_ZIP_BYTES:
        raise _refusal(f"The zip is over {MAX_ZIP_BYTES // MIB} MiB. Zip only the lesson's folder.")
    try:
        with zipfile.ZipFile(io.BytesIO(content), metadata_encoding=_NAMES) as archive:
            name, entries = _lesson_in(archive.infolist())
            check_sizes({path: entry.file_size for path, entry in entries.items()})
            return name, {path: _unpack(archive, entry) for path, entry in sorted(entries.items())}
    except _DAMAGE:
        raise _refusal("This is not a zip, or it is damaged. Zip the lesson's folder again.") from None


def _lesson_in(entries: list[zipfile.ZipInfo]) -> tuple[str, dict[str, zipfile.ZipInfo]]:
    if len(entries) > MAX_ENTRIES:
        raise _refusal(f"The zip has over {MAX_ENTRIES} entries. Zip only the lesson's folder.")
    kept = [(parts, entry) for entry in entries if (parts := _file_path(entry))]
    top = PurePosixPath(posixpath.commonpath(["/".join(parts[:-1]) for parts, _ in kept] or [""])).parts
    if not any(len(parts) == len(top) + 1 and is_source(parts[-1]) for parts, _ in kept):
        if sum(parts[-1] == LESSON_FILE for parts, _ in kept) > 1:
            raise _refusal("The zip holds several lessons. Zip each lesson's folder by itself.")
        raise _refusal(f"There is no {LESSON_FILE} at the top of the zip. Zip the lesson's folder, and nothing else.")
    by_path: dict[str, zipfile.ZipInfo] = {}
    for parts, entry in kept:
        path = "/".join(parts[len(top) :])
        if "\ufffd" in path:
            raise _refusal("This name is not stored as UTF-8. Rename the file in plain letters.", entry)
        if any(_clash(path, other) for other in by_path):
            raise _refusal("This name stands twice in the zip. Keep one, or rename the other.", entry)
        by_path[path] = entry
    return top[-1].replace("\ufffd", "") if top else "", by_path


def _file_path(entry: zipfile.ZipInfo) -> PathParts:
    """The parts of the entry's path. Empty for a folder, and for files such as `.DS_Store`."""
    path = unicodedata.normalize("NFC", entry.orig_filename).replace("\\", "/")
    parts = tuple(part for part in path.split("/") if part not in ("", "."))
    if path.startswith("/") or re.match(r"[A-Za-z]:", path) or ".." in parts:
        raise _refusal("This path leads out of the lesson's folder. Zip the folder again, from beside it.", entry)
    if len(path) > MAX_PATH_LENGTH or _ODD_CHARACTER.search(path):
        raise _refusal(f"This path has a control character, or is over {MAX_PATH_LENGTH} long. Rename it.", entry)
    if path.endswith("/") or any(map(is_litter, parts)):
        return ()
    if stat.S_IFMT(entry.external_attr >> 16) not in (0, stat.S_IFREG):
        raise _refusal("This is a link or a device. Put the file itself in its place.", entry)
    if entry.flag_bits & _ENCRYPTED:
        raise _refusal("The file is encrypted. Zip the folder again, without a password.", entry)
    # Python unpacks the other methods with no bound on memory.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise _refusal('The file is compressed in an unusual way. Zip the folder again, with "Deflate".', entry)
    return parts


def _clash(one: str, other: str) -> bool:
    """Whether the two paths would collide on a file system that ignores case."""
    shorter, longer = sorted((f"{one.lower()}/", f"{other.lower()}/"), key=len)
    return longer.startswith(shorter)


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # Without a size, an entry that understates its own would be inflated whole before its checksum fails.
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)


def _refusal(message: str, entry: zipfile.ZipInfo | None = None) -> LessonError:
    name = _ODD_CHARACTER.sub("?", entry.orig_filename[:100]) if entry else "zip"
    return LessonError(Problem(Path(name), 0, message))
