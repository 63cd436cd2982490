"""The four parts of a sandbox, each of which is saved by itself and only when it has changed."""

import copy
import io
from typing import Any, Self

from playground.machinery.objects import from_json, to_json
from playground.sandbox.storage import format1
from playground.sandbox.storage.layouts import UNCHANGED, ByKey, Frozen, Layout, Log, Record, TreeEntry
from playground.sandbox.storage.packing import bodies, body_in_format_1, pack, version_of

_RECORDS = Frozen(Record())
LAYOUTS: dict[str, Layout] = {
    "cluster": ByKey(
        objects=Frozen(_RECORDS),
        writes=Log(tuple),
        field_managers=_RECORDS,
        memory=ByKey(ByKey(), chronicler=ByKey(entries=Log(dict))),
        machines=ByKey(states=ByKey(Record()), files=ByKey(_RECORDS)),
        containers=ByKey(
            engines=ByKey(ByKey(Record())),
            urls=Record(),
            pods=ByKey(Record()),
            disks=ByKey(Frozen(Record(), files=_RECORDS)),
        ),
    ),
    "events": _RECORDS,
    "files": Frozen(TreeEntry()),
    "shell": ByKey(ByKey(job=ByKey())),
}
"""A field that is not named here is `Mutable`, which suits anything small. The order is that of `Revisions`."""
NAMES = tuple(LAYOUTS)

DELTA_COST_BYTES = 4000
"""Loading a delta takes about as long as this much of a snapshot, whatever it holds."""
LEAST_ROOM_BYTES = 32 * DELTA_COST_BYTES


class SavedPart:
    """What is stored of one part, so that the next save can be the difference.

    A snapshot is due once the deltas would cost more to load than the snapshot before them.
    """

    def __init__(self, name: str) -> None:
        self.revision: int | None = None
        """Of the live part, when it was last saved or loaded."""
        self._name = name
        self._layout = LAYOUTS[name]
        self._kept: Any = None
        self._snapshot_bytes = self._delta_bytes = self._deltas = 0

    @property
    def size(self) -> int:
        """Roughly, and uncompressed. About half of a delta replaces something."""
        return self._snapshot_bytes + self._delta_bytes // 2

    def for_copy(self) -> Self:
        """For a copy of the live part, whose revisions are its own."""
        saved = copy.copy(self)
        saved.revision = None
        return saved

    def save(self, data: Any) -> bytes | None:
        """A snapshot, a delta, or None if nothing has changed."""
        old, self._kept = self._kept, self._layout.keep(data)
        if old is not None:
            if (body := self._body(old)) is None:
                return None
            self._delta_bytes, self._deltas = self._delta_bytes + len(body), self._deltas + 1
            if self._delta_bytes + self._deltas * DELTA_COST_BYTES <= max(self._snapshot_bytes, LEAST_ROOM_BYTES):
                return pack(body, is_delta=True)
        body = self._body(None)
        assert body
        self._snapshot_bytes, self._delta_bytes, self._deltas = len(body), 0, 0
        return pack(body, is_delta=False)

    def load(self, part: bytes) -> Any:
        """Raises `FormatError` for a damaged or newer format."""
        if version_of(part) == 1:
            # Nothing is kept, so its next save is a snapshot.
            body = body_in_format_1(part)
            self._snapshot_bytes = len(body)
            line, _, content = body.partition(b"\n")
            return format1.migrate(self._name, from_json(line), content)
        kept, sizes = None, []
        for body in bodies(part):
            line, _, content = body.partition(b"\n")
            kept = self._layout.apply(kept, from_json(line), io.BytesIO(content).read)
            sizes.append(len(body))
        self._kept = kept
        self._snapshot_bytes, self._delta_bytes, self._deltas = sizes[0], sum(sizes[1:]), len(sizes) - 1
        return self._layout.data(kept)

    def _body(self, old: Any) -> bytes | None:
        content: list[bytes] = []
        edit = self._layout.edit(old, self._kept, content.append)
        return None if edit is UNCHANGED else b"".join([to_json(edit), b"\n", *content])


def snapshot(name: str, data: Any) -> bytes:
    part = SavedPart(name).save(data)
    assert part
    return part


def unpack(name: str, part: bytes) -> Any:
    return SavedPart(name).load(part)
