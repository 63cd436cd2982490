"""A build's context, and what `COPY` and `ADD` make of it."""

import posixpath
from collections.abc import Sequence
from fnmatch import fnmatchcase

from playground.host.files import Files
from playground.host.permissions import real_path
from playground.host.stops import LimitReached
from playground.host.tree import FOLDER, MAX_FILES, Entry, Tree, below, clean

_MOST_PATTERNS = 200


def read_context(files: Files, folder: str, ignore_files: Sequence[str]) -> Tree:
    """Its files belong to root. The first of the `ignore_files` that is there counts. Raises `OSError`."""
    texts = (files.content_of(posixpath.join(folder, name)) for name in ignore_files)
    lines = next((it for it in texts if it is not None), b"").decode("utf-8-sig", errors="replace").splitlines()
    rules = [(line[0] != "!", clean(line.removeprefix("!"))) for line in map(str.strip, lines) if line[:1] not in "#"]
    if len(rules) > _MOST_PATTERNS:
        raise LimitReached(f"{_MOST_PATTERNS} patterns of files to ignore")
    tree: dict[str, Entry] = {}
    pending, count = [""], 0
    while pending:
        inside = pending.pop()
        for path in (f"{inside}/{name}" for name in files.list_dir(folder + inside)):
            if (count := count + 1) > MAX_FILES:
                raise LimitReached(f"{MAX_FILES} files in a build's context")
            entry = files.status(folder + path, follow=False)
            is_ignored = next((ignores for ignores, pattern in reversed(rules) if _covers(pattern, path)), False)
            if entry.file_type == "directory" and not (is_ignored and all(ignores for ignores, _ in rules)):
                pending.append(path)
            if not is_ignored:
                content = b"" if entry.file_type == "directory" else _content(files, folder + path, entry)
                tree[path] = Entry(entry.file_type, entry.mode, content)
    return tree


def _content(files: Files, path: str, entry: Entry) -> bytes:
    return files.read_link(path).encode() if entry.file_type == "symlink" else files.read(path)


def _covers(pattern: str, path: str) -> bool:
    """Whether it matches the path or one of its folders."""
    names, reached = path.split("/")[1:], {0}
    for part in pattern.split("/")[1:]:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        elif not (reached := {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}):
            return False
    return bool(pattern)


def is_pattern(source: str) -> bool:
    return any(sign in source for sign in "*?[")


def matching(tree: Tree, source: str) -> list[str]:
    """The paths that a source stands for. None leads out of the tree."""
    pattern = clean(source)
    if not is_pattern(source):
        return [pattern] if not pattern or resolved(tree, pattern) in tree else []
    return sorted(path for path in tree if path.count("/") == pattern.count("/") and _covers(pattern, path))


def resolved(tree: Tree, path: str) -> str:
    """With the links followed, as far as the path exists."""
    rest = ""
    while path:
        try:
            return clean(real_path(path, tree.get, None) + rest)
        except OSError:
            path, _, name = path.rpartition("/")
            rest = f"/{name}{rest}"
    return rest


def content_at(tree: Tree, path: str) -> Tree:
    """By their paths under it. A file has the empty path, and a folder is left out itself."""
    found = below(tree, resolved(tree, path))
    return {at: entry for at, entry in found.items() if at or entry.file_type != "directory"}


def folders_to(path: str, tree: Tree, folder: Entry = FOLDER) -> dict[str, Entry]:
    """Those that are missing, down to the path itself."""
    parts = path.split("/")
    return {at: folder for at in ("/".join(parts[:end]) for end in range(2, len(parts) + 1)) if at not in tree}
