"""Who asks the API server for something, and why."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from playground.cluster.auth.users import User

Cause = str | int
"""What set a write off: the id of a learner's command, or the revision of an earlier write."""
SETUP = "setup"
"""The id of the commands that prepare a lesson."""


class Request(NamedTuple):
    """It goes with a write through the pipeline, into the log and on to the watchers."""

    field_manager: str
    """The program or controller that writes."""
    cause: Cause = ""
    user: User | None = None
    """None for the cluster's own components, which are not subject to RBAC."""
    dry_run: bool = False
    command: str = ""
    """The command line that a learner typed, if the request comes from one."""
    note: Mapping[str, str] = MappingProxyType({})
    """What a controller knew when it decided on the write, for the chronicle."""
    named_manager: str | None = None
    """Who is to own the fields that it writes, if not `field_manager`: for example `kubectl-edit`."""
    subresource: str = ""
