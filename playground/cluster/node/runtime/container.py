"""One run of a container, and what the runtime asks of the shell that executes its command."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from playground.cluster.node.runtime import environment, volumes
from playground.cluster.node.runtime.system_files import image_files
from playground.cluster.node.runtime.volumes import Disk, Mount
from playground.machinery.objects import Json, dig

if TYPE_CHECKING:
    from playground.cluster.node.runtime.simulated import SimulatedRuntime

LOG_LINES = 1000
LOG_CHARACTERS = 64 * 1024
LINE_CHARACTERS = 16 * 1024
FILES_ON_A_DISK = 1000


class StartError(Exception):
    """The program cannot be executed."""


class Output(NamedTuple):
    time_ms: int
    stream: Literal["stdout", "stderr"]
    text: str


@dataclass
class Box:
    runtime: "SimulatedRuntime"
    pod: Json
    spec: Json
    """The container, as in the pod's spec."""
    state: Json
    """The pod's."""
    run: Json
    disks: Json

    @property
    def image(self) -> Json:
        return self.runtime.catalogue.entry(self.run["image"])

    @cached_property
    def env(self) -> dict[str, str]:
        return environment.complete(self.runtime.api, self.pod, self.image, self.run, is_root=self.user_id == 0)

    @property
    def user_id(self) -> int:
        chosen, user = security(self.pod, self.spec, "runAsUser"), self.image["user"] or "0"
        return int(chosen if chosen is not None else user if user.isdecimal() else 100)

    @property
    def working_dir(self) -> str:
        return volumes.clean(self.spec.get("workingDir") or self.image["working_dir"]) or "/"

    @cached_property
    def mounts(self) -> list[Mount]:
        """Outer ones first."""
        return volumes.mounts_of(self.pod, self.spec, self.state["volumes"], self.run)

    @cached_property
    def base(self) -> Disk:
        """The files that the container starts with."""
        return image_files(self.pod, self.image, self.working_dir, [mount.path for mount in self.mounts])

    def own_files(self) -> Disk:
        return {path: entry for path, entry in (self.base | self.run.get("files", {})).items() if entry}

    def mounted_files(self, mount: Mount) -> Disk:
        """By their paths under the mount; a single mounted file has the empty path."""
        if mount.disk:
            return volumes.below(dig(self.disks, mount.disk, "files", default={}), mount.sub_path)
        return volumes.below(volumes.token_files(self.runtime.api, self.pod), mount.sub_path)

    def files(self) -> Disk:
        """All that the container sees, by absolute path."""
        seen = self.own_files()
        for mount in self.mounts:
            seen = {path: entry for path, entry in seen.items() if not path.startswith(f"{mount.path}/")}
            seen |= {mount.path + path: entry for path, entry in self.mounted_files(mount).items()}
        return seen

    def read(self, path: str) -> bytes | None:
        return volumes.content_of(self.files().get(volumes.clean(posixpath.join(self.working_dir, path))))

    def write(self, path: str, content: bytes) -> bool:
        path = volumes.clean(posixpath.join(self.working_dir, path))
        mount = next((each for each in reversed(self.mounts) if f"{path}/".startswith(f"{each.path}/")), None)
        if self.files().get(path, ["file"])[0] != "file" or not path:
            return False
        if mount.read_only if mount else dig(self.spec, "securityContext", "readOnlyRootFilesystem"):
            return False
        return self.save(mount, {path.removeprefix(mount.path if mount else ""): volumes.file_entry(content)})

    def save(self, mount: Mount | None, changes: Disk) -> bool:
        """Keep changes to a mount or to the container's own files, with None for what is gone, if there is room."""
        if mount is None:
            holder, files = self.run, self.run.get("files", {}) | changes
            files = {path: entry for path, entry in files.items() if entry or path in self.base}
        elif mount.disk in self.disks and not mount.disk.startswith(volumes.PROJECTED):
            holder = self.disks[mount.disk]
            files = holder["files"] | {mount.sub_path + path: entry for path, entry in changes.items()}
            files = volumes.with_folders({path: entry for path, entry in files.items() if entry})
        else:
            return True
        if len(files) > FILES_ON_A_DISK or not self.runtime.has_room(holder.get("files", {}), files):
            return False
        holder["files"] = files
        return True

    def log(self, output: Output) -> None:
        lines = self.run.setdefault("log", [])
        *whole, rest = output.text[-LOG_CHARACTERS:].split("\n")
        if self.run.pop("line_is_open", False) and lines:
            begun = lines.pop()[1]
            whole, rest = ([begun + whole[0], *whole[1:]], rest) if whole else ([], begun + rest)
        if rest:
            whole.append(rest)
            self.run["line_is_open"] = True
        lines += ([output.time_ms, line[:LINE_CHARACTERS]] for line in whole)

    def rotate_log(self) -> None:
        lines, size, kept = self.run.get("log", []), 0, 0
        for _, text in reversed(lines[-LOG_LINES:]):
            size += len(text)
            if size > LOG_CHARACTERS:
                break
            kept += 1
        if kept < len(lines):
            self.run |= {"log": lines[-kept:], "rotated": True}


class Running(NamedTuple):
    box: Box
    process: Json
    write: Callable[[Output], None]


class ContainerShell(Protocol):
    """A process is JSON data. Of it the runtime reads:

    `exit`, its status once it has ended; `wake_ms`, when it next does anything; `due_ms`, when it next does
    anything that cannot be worked out later; `restless`, whether files change until then; and `handles_term`.
    """

    def spawn(self, box: Box, argv: Sequence[str], stdin: str, *, interactive: bool) -> Json:
        """Raises `StartError`."""

    def feed(self, process: Json, line: str) -> None:
        """Give an interactive shell a line, in the place of whatever it was doing."""

    def hurry(self, process: Json, now_ms: int) -> None:
        """The cluster has changed, so a loop that was slowed down goes back to its own pace."""

    def run(self, processes: Sequence[Running], now_ms: int) -> None:
        """Do all that is due up to this time."""


def security(pod: Json, container: Json, field: str) -> int | None:
    value: int | None = dig(container, "securityContext", field, default=dig(pod, "spec", "securityContext", field))
    return value
