"""Who works on a host, and what they may do."""

from typing import NamedTuple

ROOT_UID = 0


class UnixUser(NamedTuple):
    uid: int
    gid: int
    groups: tuple[int, ...]
    capabilities: frozenset[str] | None = None
    """The effective ones, as in `CHOWN`. None outside containers, where root has all and others have none."""

    def can(self, capability: str) -> bool:
        return self.uid == ROOT_UID if self.capabilities is None else capability in self.capabilities

    def is_in(self, gid: int) -> bool:
        return gid == self.gid or gid in self.groups


ROOT = UnixUser(ROOT_UID, 0, (0,))
LEARNER = UnixUser(1000, 1000, (1000,))
HOME = "/home/learner"
LEARNERS_ENV = {"HOME": HOME, "LANG": "C.UTF-8", "PATH": "/usr/local/bin:/usr/bin:/bin", "SHELL": "/bin/bash"}
