"""The chronicle's entries, as they are saved, and the ways to look them up."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import Literal, TypedDict

from playground.machinery.objects import Json

Fact = Literal[
    "created", "deleted", "scaled", "new template", "new spec", "refused",
    "relabelled", "adopted", "released", "failed", "succeeded",
    "tainted", "untainted", "not ready", "machine changed", "emptied",
]  # fmt: skip

ORDERS: tuple[Fact, ...] = ("created", "deleted", "scaled", "new template", "new spec")
"""What tells an owner which pods to have."""
LOSSES: tuple[Fact, ...] = ("deleted", "released", "failed", "succeeded")
NEWEST_KEPT = 300


class ChronicleEntry(TypedDict):
    revision: int
    time_ms: int
    actor: str
    fact: Fact
    kind: str
    key: str
    uid: str
    owner: list[str]
    """The kind, name and uid of the controller that has or had the object; empty if there is none."""
    note: Json
    """The details of the fact. A command's own write also has its `command` and `command_id`."""
    parent: int
    """The revision of the entry that explains this one, or 0."""


class Entries:
    def __init__(self, entries: Iterable[ChronicleEntry]) -> None:
        self.by_revision: dict[int, ChronicleEntry] = {}
        self._by_uid: dict[str, list[ChronicleEntry]] = defaultdict(list)
        self._by_owner: dict[str, list[ChronicleEntry]] = defaultdict(list)
        for entry in entries:
            self.add(entry)

    def add(self, entry: ChronicleEntry) -> None:
        self.by_revision[entry["revision"]] = entry
        self._by_uid[entry["uid"]].append(entry)
        if entry["owner"] and entry["kind"] == "Pod" and entry["fact"] in (*LOSSES, "adopted"):
            self._by_owner[entry["owner"][2]].append(entry)

    def about(self, uid: str, *facts: Fact) -> Iterator[ChronicleEntry]:
        """Newest first."""
        return (entry for entry in reversed(self._by_uid.get(uid, ())) if entry["fact"] in facts)

    def last(self, uid: str, *facts: Fact) -> ChronicleEntry | None:
        return next(self.about(uid, *facts), None)

    def losses_and_gains(self, owner_uid: str) -> Iterator[ChronicleEntry]:
        """How an owner lost or adopted pods, newest first."""
        return reversed(self._by_owner.get(owner_uid, ()))

    def chain(self, entry: ChronicleEntry | None) -> list[ChronicleEntry]:
        """From the first cause to this entry."""
        chain = []
        while entry:
            chain.append(entry)
            entry = self.by_revision.get(entry["parent"])
        return chain[::-1]

    def worth_keeping(self, living: Container[str]) -> list[ChronicleEntry]:
        """The newest, the last of each fact about an object that still exists, and whatever explains those."""
        entries = list(self.by_revision.values())
        lasts = {(entry["uid"], entry["fact"]): entry for entry in entries if entry["uid"] in living}
        kept = {
            cause["revision"] for entry in (*entries[-NEWEST_KEPT:], *lasts.values()) for cause in self.chain(entry)
        }
        return [entry for entry in entries if entry["revision"] in kept]


def newest(*entries: ChronicleEntry | None) -> ChronicleEntry | None:
    return max(filter(None, entries), key=lambda entry: entry["revision"], default=None)
