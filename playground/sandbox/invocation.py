"""A record of one run of kubectl, for the tips and stories that are told afterwards."""

from dataclasses import dataclass

from playground.cluster.apiserver.store import Change
from playground.host.output import Printed


@dataclass(frozen=True)
class Invocation:
    """One run of kubectl that failed or wrote: what it was given, and what came of it."""

    args: list[str]
    namespace: str
    """Known only if it printed an error."""
    cwd: str
    manifests: dict[str, bytes]
    """By path as given, which is `-` for standard input."""
    stdout: str
    stderr: str
    changes: list[Change]
    """The first of its own writes."""


class Witnessed(Printed):
    """Prints nothing. It carries an invocation to the screen, along with the output and through child shells."""

    invocation: Invocation
