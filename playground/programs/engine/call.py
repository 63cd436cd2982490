"""What a command of podman or docker is, and what it is handed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from playground.cluster.client.engines import (
    EngineAccess,
    EngineContainer,
    InvalidImageName,
    Reference,
    parse_reference,
)
from playground.machinery.objects import Json
from playground.programs.kubectl.context import Context
from playground.programs.kubectl.flags import Flag, Flags

T = TypeVar("T")
Operand = Literal["image", "container", "object", "file", "registry", ""]
PODMAN_FAILED = 125


class EngineError(Exception):
    """docker's text is printed as it stands, and podman's after `Error: `."""

    def __init__(self, docker: str, podman: str = "", *, status: int = 0, tip: str = "") -> None:
        super().__init__(docker)
        self.docker, self.podman, self.status, self.tip = docker, podman or docker, status, tip


def daemon_error(docker: str, podman: str = "", *, status: int = 0, tip: str = "") -> EngineError:
    return EngineError(f"Error response from daemon: {docker}", podman or docker, status=status, tip=tip)


def unsimulated(what: str) -> EngineError:
    return EngineError(f"{what} is not simulated here")


def file_error(doing: str, path: str, error: OSError) -> EngineError:
    return EngineError(f"{doing} {path}: {str(error.strerror).lower()}")


@dataclass
class EngineCall:
    name: str
    context: Context
    flags: Flags
    args: list[str]

    def __post_init__(self) -> None:
        self.files, self.out, self.err = self.context.files, self.context.out, self.context.err
        self.is_podman, self.machine = self.name == "podman", self.files.fs.host.name
        # docker has one daemon for the machine, and podman a store for each user.
        owner = f"/{self.files.fs.host.user.uid}" if self.is_podman else ""
        self.engine: EngineAccess = self.context.client.engine(f"{self.name}@{self.machine}{owner}")
        self.images = self.engine.images

    @property
    def now_ms(self) -> int:
        return self.context.client.now_ms

    def either(self, docker: T, podman: T) -> T:
        return podman if self.is_podman else docker

    def report(self, error: EngineError) -> int:
        return report(self.name, self.context, error)

    def for_each(self, names: Iterable[str], act: Callable[[str], None]) -> int:
        """A failure does not keep the others from their turn."""
        status = 0
        for name in names:
            try:
                act(name)
            except EngineError as error:
                status = self.report(error)
        return status

    def reference(self, text: str) -> Reference:
        try:
            return parse_reference(text)
        except InvalidImageName as error:
            why = "invalid reference format" + str(error).partition("invalid reference format")[2]
            why_not = "repository name must be lowercase" if "lowercase" in why else why
            raise EngineError(why, f'parsing reference "{text}": {why_not}') from None

    def new_name(self, text: str) -> str:
        """The full name that an image gets: podman puts a short one under `localhost`."""
        reference = self.reference(text)
        if reference.digest:
            raise EngineError("refusing to create a tag with a digest reference", "tag by digest not supported")
        is_short = reference.name.startswith("docker.io/") and not text.startswith("docker.io/")
        return str(self.reference(f"localhost/{text}") if self.is_podman and is_short else reference)

    def shown(self, name: str) -> str:
        return name if self.is_podman else name.removeprefix("docker.io/").removeprefix("library/")

    def find_name(self, text: str) -> str:
        """The full name of an image that is here, or nothing."""
        reference = self.reference(text)
        names = [str(reference)] if reference.digest else [self.new_name(text), str(reference)]
        return next((name for name in names if name in self.images.tags), "")

    def find_image(self, text: str) -> str:
        """By name or id. Its id, or nothing."""
        return self.images.tags[name] if (name := self.find_name(text)) else self.images.with_id(text)

    def image(self, text: str, status: int = 0) -> str:
        if image_id := self.find_image(text):
            return image_id
        missing = self.shown(str(self.reference(text)))
        raise daemon_error(f"No such image: {missing}", f"{text}: image not known", status=status)

    def containers(self) -> list[EngineContainer]:
        return [it for it in self.engine.containers.all() if it.store == self.engine.store]

    def find_container(self, text: str) -> EngineContainer | None:
        named = [it for it in self.containers() if it.name == text]
        found = named or [it for it in self.containers() if text and it.id.startswith(text)]
        return found[0] if len(found) == 1 else None

    def container(self, text: str, status: int = 0) -> EngineContainer:
        if found := self.find_container(text):
            return found
        podman = f'no container with name or ID "{text}" found: no such container'
        raise daemon_error(f"No such container: {text}", podman, status=status)

    def is_running(self, container: EngineContainer) -> bool:
        return self.engine.containers.status(container).is_running

    def pause(self, duration_ms: int, done: Callable[[], bool] = bool) -> None:
        self.context.wait(done, timeout_ms=duration_ms, what="the container")


def report(name: str, context: Context, error: EngineError) -> int:
    context.err(f"Error: {error.podman}\n" if name == "podman" else f"{error.docker}\n")
    if error.tip:
        context.tip(error.tip)
    return error.status or (PODMAN_FAILED if name == "podman" else 1)


@dataclass(frozen=True)
class EngineCommand:
    summary: str
    usage: str
    run: Callable[[EngineCall], int | None]
    flags: Sequence[Flag] = ()
    least: int = 0
    most: int | None = None
    """Of its operands."""
    completes: Operand = ""
    takes_command: bool = False
    """What follows its first operand is another program's."""
    resume: Callable[[EngineCall, Json, str | None], int] | None = None
