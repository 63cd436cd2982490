"""What kubectl is handed by whoever runs it. It touches nothing else."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from playground.cluster.client import Client
from playground.host.files import Files
from playground.limits import Limits
from playground.machinery.objects import Json

CTRL_C = "\x03"


class Wait(Protocol):
    def __call__(self, done: Callable[[], bool], *, timeout_ms: int | None, what: str) -> bool:
        """Move the virtual clock until `done()` holds, and return False if the timeout comes first.

        `done` is asked at once and after every instant at which the cluster worked, and may print.
        With no timeout and nothing left to happen, the learner is told that it would wait for ever for `what`.
        That, and Ctrl-C, end the command by an exception which kubectl must let through.
        """


@dataclass
class Context:
    client: Client
    files: Files
    env: Mapping[str, str]
    stdin: str
    out: Callable[[str], None]
    err: Callable[[str], None]
    wait: Wait
    limits: Limits
    tip: Callable[[str], None]
    """Says something of the playground's own beside the output, never in it."""
    has_tty: bool = False
    """Standard input is a keyboard."""
    local_ports: Collection[int] = ()
    """Those that port-forwards have taken."""
    is_in_pod: bool = False
    waits_as_job: bool = False
    """The learner may act in another terminal meanwhile, so a wait for the cluster must not move the clock."""
    is_in_background: bool = False
    """No wait can move the clock, so a command that can be resumed raises `Suspend` instead."""


@dataclass
class Suspend(Exception):
    """The command goes on as the terminal's foreground job, through `kubectl.main.resume`.

    An `edit` is resumed with the editor's final text; a `watch` after every instant at which the cluster worked.
    A `stream` is a watch that may end by itself, and a `forward` one that may go on in the background.
    A `wait` is a stream that holds back the lines typed meanwhile, as a command that moves the clock does.
    A `shell` is resumed with each typed command or `CTRL_C`, and with None to see whether it has ended.
    A `node` has its text run as root on `state["node"]`, or a shell if there is none, and is resumed with the status.
    A resumed command raises this again to go on, or returns its exit status.
    """

    job: Literal["edit", "watch", "stream", "wait", "forward", "shell", "node"]
    state: Json
    """Whatever the command needs to go on, as JSON data."""
    file_name: str = ""
    text: str = ""
    """The text to edit, or a shell's prompt."""
    due_ms: int | None = None
    """When a stream may have more to print, even if the cluster does nothing."""
    hears_interrupt: bool = False
    """Ctrl-C does not end the stream, but resumes it with `CTRL_C`."""
