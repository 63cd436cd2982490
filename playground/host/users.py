"""Who works on a host. Files record their owners, but no permission is enforced."""

from typing import NamedTuple


class UnixUser(NamedTuple):
    uid: int
    gid: int
    groups: tuple[int, ...]


ROOT_UID = 0
LEARNER = UnixUser(1000, 1000, (1000,))
HOME = "/home/learner"
LEARNERS_ENV = {"HOME": HOME, "LANG": "C.UTF-8", "PATH": "/usr/local/bin:/usr/bin:/bin", "SHELL": "/bin/bash"}
