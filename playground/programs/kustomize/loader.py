"""The files that one kustomization may read."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from playground.host.files import Files
from playground.limits import Limits
from playground.programs.kustomize.errors import KustomizeError, Refused

MAX_FOLDERS = 200
MAX_DEPTH = 32
_REMOTE = re.compile(r"(?:https?|ssh|git|file)://|git@|git::|github\.com[/:]")


@dataclass
class Workplace:
    """What all folders of one build share."""

    files: Files
    limits: Limits
    err: Callable[[str], None]
    root_only: bool = True
    folders: int = 0
    bytes_read: int = 0


@dataclass(frozen=True)
class Loader:
    place: Workplace
    root: str
    referrers: tuple[str, ...] = field(default=())

    def read(self, path: str) -> bytes:
        refuse_remote(path)
        full, place = self._absolute(path), self.place
        _require(place.files, full)
        if place.files.is_dir(full):
            raise KustomizeError(f"'{full}' must resolve to a file")
        if place.root_only and not _is_within(full, self.root):
            raise KustomizeError(f"security; file '{full}' is not in or below '{self.root}'")
        try:
            content = place.files.read(full)
        except OSError as error:
            raise KustomizeError(f"open {full}: {str(error.strerror).lower()}") from None
        place.bytes_read += len(content)
        if place.bytes_read > place.limits.file_bytes:
            raise Refused(f"exceeded the playground's limit of {place.limits.file_bytes} bytes read in one build")
        return content

    def enter(self, path: str) -> "Loader":
        if not path:
            raise KustomizeError("new root cannot be empty")
        if path.startswith("/"):
            raise KustomizeError(f"new root '{path}' cannot be absolute")
        root, visited = folder_at(self.place.files, self._absolute(path)), (self.root, *self.referrers)
        if inner := next((each for each in visited if _is_within(each, root)), None):
            raise KustomizeError(f"cycle detected: candidate root '{root}' contains visited root '{inner}'")
        self.place.folders += 1
        if self.place.folders > MAX_FOLDERS or len(visited) > MAX_DEPTH:
            raise Refused(f"exceeded the playground's limit of {MAX_FOLDERS} kustomizations, {MAX_DEPTH} deep")
        return Loader(self.place, root, visited)

    def _absolute(self, path: str) -> str:
        return self.place.files.absolute(posixpath.join(self.root, path))


def folder_at(files: Files, path: str) -> str:
    refuse_remote(path)
    try:
        _require(files, files.absolute(path), path)
    except KustomizeError as error:
        raise KustomizeError(f"must build at directory: not a valid directory: {error}") from None
    if not files.is_dir(path):
        raise KustomizeError(f"must build at directory: '{path}': file is not directory")
    return files.absolute(path)


def refuse_remote(path: str) -> None:
    if _REMOTE.match(path):
        raise Refused(f"fetching {path} is not simulated here: the playground has no internet")


def _require(files: Files, full: str, as_given: str = "") -> None:
    if files.exists(full):
        return
    missing = full
    while not files.exists(parent := posixpath.dirname(missing)) and parent != missing:
        missing = parent
    raise KustomizeError(f"evalsymlink failure on '{as_given or full}' : lstat {missing}: no such file or directory")


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(folder.rstrip("/") + "/")
