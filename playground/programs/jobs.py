"""A command that holds the terminal across inputs. All of it is data, so that a reload resumes it."""

from dataclasses import dataclass
from typing import Literal

from playground.machinery.objects import Json

Keys = Literal["vim", "nano"]


@dataclass(frozen=True)
class Suspended:
    """A kubectl command that can be resumed."""

    state: Json
    env: dict[str, str]
    tail: str
    """The redirections and filters that its output goes through."""


@dataclass(frozen=True)
class Editor:
    file_name: str
    """A path from the working directory."""
    text: str
    """As last saved."""
    keys: Keys
    kubectl: Suspended | None = None
    """The `kubectl edit` that gets the text."""
    id: str = ""
    """Of this opening: the id of the input that led to it."""
    start_at: str = ""
    """What followed a `+` on the command line, or `$` for nothing."""
    has_saved: bool = False
    saved_as: str = ""

    @property
    def current_name(self) -> str:
        return self.saved_as or self.file_name


@dataclass(frozen=True)
class Watch:
    command: str
    output: str

    @property
    def is_over(self) -> bool:
        """It has ended by itself. The next input moves its output to the screen."""
        return False


@dataclass(frozen=True)
class Repeat(Watch):
    """`watch`: the output is that of the script's latest run."""

    script: str
    env: dict[str, str]
    interval_ms: int
    titled: bool
    ran_ms: int


@dataclass(frozen=True)
class Follow(Watch):
    """`kubectl get --watch`, `logs -f` and the like: the output is all that it has printed, through its filters."""

    kubectl: Suspended
    printed: str
    revision: int
    """Of the cluster, when kubectl last looked."""
    compared_bytes: int = 0
    """The size of kubectl's state, summed over every look."""
    ending: str | None = None
    """What to show last, once nothing more will be printed."""
    due_ms: int | None = None
    """When kubectl looks again, even if the cluster has not changed."""
    hears_interrupt: bool = False
    status: int | None = None
    """Once kubectl has ended."""
    prompt: str | None = None
    """Once a command in a pod's shell has ended, that shell's."""
    is_forward: bool = False
    is_wait: bool = False
    """It is expected to end soon, so lines wait behind it."""

    @property
    def is_over(self) -> bool:
        return self.status is not None or self.prompt is not None


@dataclass(frozen=True)
class PodShell:
    """A shell in a container, which gets what is typed."""

    kubectl: Suspended
    prompt: str


@dataclass(frozen=True)
class Question(PodShell):
    """A program that has asked something, and gets the next line. Its state is its words and the answers so far."""


@dataclass(frozen=True)
class Forward:
    """A `kubectl port-forward`, or a `kubectl proxy`."""

    pid: int
    """Of its job in the background, or 0."""
    command: str
    namespace: str
    pod: str
    uid: str
    ports: list[list[int]]
    """Pairs of a local port and the pod's."""
    address: str = "127.0.0.1"
    """The one that it listens on. Empty for all."""
    proxy: Json | None = None
    """The user and the filters of a proxy, which leads to no pod."""


Job = Editor | Repeat | Follow | PodShell
