"""The names of users and groups, from a host's /etc/passwd and /etc/group."""

from collections.abc import Callable
from typing import NamedTuple


class Account(NamedTuple):
    name: str
    uid: int
    gid: int
    home: str


class Accounts:
    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        rows = _rows(read("/etc/passwd"), 6)
        self.users = [Account(row[0], int(row[2]), int(row[3]), row[5]) for row in rows if row[3].isdecimal()]
        self._groups = _rows(read("/etc/group"), 4)

    def user(self, name_or_uid: str | int) -> Account | None:
        return next((it for it in self.users if name_or_uid in (it.name, it.uid)), None)

    def user_name(self, uid: int) -> str | None:
        return account.name if (account := self.user(uid)) else "root" if uid == 0 else None

    def group_name(self, gid: int) -> str | None:
        return next((row[0] for row in self._groups if int(row[2]) == gid), "root" if gid == 0 else None)

    def uid_of(self, word: str) -> int | None:
        return account.uid if (account := self.user(word)) else _number(word)

    def gid_of(self, word: str) -> int | None:
        return next((int(row[2]) for row in self._groups if row[0] == word), _number(word))

    def groups_with(self, name: str) -> list[int]:
        return [int(row[2]) for row in self._groups if name in row[3].split(",")]


def _number(word: str) -> int | None:
    return 0 if word == "root" else int(word) if word.isdecimal() and len(word) <= 10 else None


def _rows(content: bytes | None, columns: int) -> list[list[str]]:
    rows = (line[:1000].split(":") for line in (content or b"").decode(errors="replace").splitlines())
    return [row for row in rows if len(row) >= columns and row[2].isdecimal()]
