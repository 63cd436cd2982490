"""How each kind of value is remembered as saved, and how its changes are written down and applied again.

A layout turns data into what is `kept` of it, which never changes afterwards. An `edit` is JSON that leads from one
kept value to the next. Bytes travel beside the JSON, in the order in which the edits name their sizes.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from itertools import takewhile
from typing import Any

from playground.host.tree import Entry
from playground.machinery.objects import from_json, to_json

WriteBytes = Callable[[bytes], object]
ReadBytes = Callable[[int], bytes]
UNCHANGED: Any = object()
_NOTHING: Any = object()


class Layout(ABC):
    def keep(self, data: Any) -> Any:
        return data

    def data(self, kept: Any) -> Any:
        return kept

    @abstractmethod
    def edit(self, old: Any, new: Any, write: WriteBytes) -> Any:
        """`UNCHANGED` if there is nothing to write down. `old` is None if nothing was kept."""

    @abstractmethod
    def apply(self, old: Any, edit: Any, read: ReadBytes) -> Any:
        """May change `old`."""


class Record(Layout):
    """JSON that is never changed in place, such as an API object. A new one is written whole."""

    def edit(self, old: Any, new: Any, write: WriteBytes) -> Any:
        return UNCHANGED if old is not None and old == new and to_json(old) == to_json(new) else new

    def apply(self, old: Any, edit: Any, read: ReadBytes) -> Any:
        return edit


class Mutable(Layout):
    """Any JSON. It is kept as text, so it costs time in proportion to its size at each save."""

    def keep(self, data: Any) -> bytes:
        return bytes(memoryview(to_json(data)))  # orjson's own result holds on to a larger buffer.

    def data(self, kept: bytes) -> Any:
        return from_json(kept)

    def edit(self, old: bytes | None, new: bytes, write: WriteBytes) -> Any:
        return UNCHANGED if old == new else _splice(old or b"", new, write)

    def apply(self, old: bytes | None, edit: list[int], read: ReadBytes) -> bytes:
        return _spliced(old or b"", edit, read)


class TreeEntry(Layout):
    """An entry, or None for a standard one that is gone. Only the stretch of its content that differs is written."""

    def edit(self, old: Entry | None, new: Entry | None, write: WriteBytes) -> Any:
        if new is None:
            return None
        if old == new:
            return UNCHANGED
        return new._asdict() | {"content": _splice(old.content if old else b"", new.content, write)}

    def apply(self, old: Entry | None, edit: dict[str, Any] | None, read: ReadBytes) -> Entry | None:
        if edit is None:
            return None
        return Entry(**edit)._replace(content=_spliced(old.content if old else b"", edit["content"], read))


class Log(Layout):
    """A list of records that grows at its end and is cut at its start. Any other change rewrites it."""

    def __init__(self, record_type: type) -> None:
        self._record_type = record_type

    def keep(self, data: Any) -> list[Any]:
        return list(data)

    def data(self, kept: list[Any]) -> list[Any]:
        return list(kept)

    def edit(self, old: list[Any] | None, new: list[Any], write: WriteBytes) -> Any:
        if old == new:
            return UNCHANGED
        old = old or []
        dropped = old.index(new[0]) if new and new[0] in old else len(old)
        if old[dropped:] != new[: len(old) - dropped]:
            dropped = len(old)
        return dropped, new[len(old) - dropped :]

    def apply(self, old: list[Any] | None, edit: list[Any], read: ReadBytes) -> list[Any]:
        dropped, added = edit
        return [*(old or [])[dropped:], *map(self._record_type, added)]


MUTABLE = Mutable()


class ByKey(Layout):
    """A dict, in its order. Each value has the layout that is `named` for its key, or else `each`.

    Any other value in the dict's place counts as `Mutable`.
    """

    def __init__(self, each: Layout = MUTABLE, **named: Layout) -> None:
        self._each = each
        self._named = named

    def keep(self, data: Any) -> Any:
        if not isinstance(data, dict):
            return MUTABLE.keep(data)
        return {key: self._named.get(key, self._each).keep(value) for key, value in data.items()}

    def data(self, kept: Any) -> Any:
        if isinstance(kept, bytes):
            return MUTABLE.data(kept)
        return {key: self._named.get(key, self._each).data(value) for key, value in kept.items()}

    def edit(self, old: Any, new: Any, write: WriteBytes) -> Any:
        if isinstance(new, bytes):
            return MUTABLE.edit(old if isinstance(old, bytes) else None, new, write)
        if is_new := not isinstance(old, Mapping):
            old = {}
        others = [(key, value) for key, value in new.items() if old.get(key, _NOTHING) is not value]
        edits = {key: self._named.get(key, self._each).edit(old.get(key), value, write) for key, value in others}
        changed = {key: edit for key, edit in edits.items() if edit is not UNCHANGED}
        if list(old) == list(new) and not is_new:
            return {"set": changed} if changed else UNCHANGED
        removed = [key for key in old if key not in new]
        return {"set": changed} | _order(removed, [key for key in {**old, **new} if key in new], list(new))

    def apply(self, old: Any, edit: Any, read: ReadBytes) -> Any:
        if isinstance(edit, list):
            return MUTABLE.apply(old if isinstance(old, bytes) else None, edit, read)
        kept = old if isinstance(old, dict) else {}
        for key in edit.get("remove", ()):
            del kept[key]
        for key, value in edit["set"].items():
            kept[key] = self._named.get(key, self._each).apply(kept.get(key), value, read)
        for key in edit.get("move to end", ()):
            kept[key] = kept.pop(key)
        return kept


class Frozen(ByKey):
    """A dict that is replaced and never changed in place, like all that it holds. So it is kept as it is."""

    def keep(self, data: Any) -> Any:
        return data

    def data(self, kept: Any) -> Any:
        return kept


def _order(removed: list[str], keys: list[str], wanted: list[str]) -> dict[str, list[str]]:
    steps = {"remove": removed} if removed else {}
    if keys != wanted:
        rest = iter(keys)
        in_place = len(list(takewhile(lambda key: key in rest, wanted)))
        steps["move to end"] = wanted[in_place:]
    return steps


def _splice(old: bytes, new: bytes, write: WriteBytes) -> list[int]:
    """The sizes of the start that stays, of the bytes that are written, and of the end that stays."""
    most = min(len(old), len(new))
    start = _matching(most, lambda low, high: old[low:high] == new[low:high])
    end = _matching(
        most - start, lambda low, high: old[len(old) - high : len(old) - low] == new[len(new) - high : len(new) - low]
    )
    write(new[start : len(new) - end])
    return [start, len(new) - start - end, end]


def _spliced(old: bytes, splice: list[int], read: ReadBytes) -> bytes:
    start, written, end = splice
    return old[:start] + read(written) + old[len(old) - end :]


def _matching(most: int, matches: Callable[[int, int], bool]) -> int:
    """The length of the stretch that matches from 0 on, by bisection."""
    low, high = 0, most
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if matches(low, middle) else (low, middle - 1)
    return low
