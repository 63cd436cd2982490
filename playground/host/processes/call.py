"""What a command inside a container is handed."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from playground.cluster.apiserver.reader import Reader
from playground.cluster.node.runtime import servers
from playground.cluster.node.runtime.container import Box
from playground.cluster.node.runtime.simulated import SimulatedRuntime
from playground.host.files import Files
from playground.machinery.objects import Json, uid_of


@dataclass
class ContainerCall:
    box: Box
    process: Json
    task: Json
    name: str
    args: list[str]
    stdin: str
    env: dict[str, str]
    files: Files
    now_ms: int
    stdout: list[str] = field(default_factory=list)
    stderr: list[str] = field(default_factory=list)
    takes_ms: int | None = 0

    @property
    def runtime(self) -> SimulatedRuntime:
        return self.box.runtime

    @property
    def api(self) -> Reader:
        return self.box.runtime.api

    @property
    def pod(self) -> Json:
        return self.box.pod

    @property
    def image(self) -> Json:
        return self.box.image

    def out(self, text: str) -> None:
        self.stdout.append(text)

    def err(self, text: str) -> None:
        self.stderr.append(text)

    def pause(self, duration_ms: int | None) -> None:
        """The command takes this long; with None, it never returns."""
        self.takes_ms = None if duration_ms is None or self.takes_ms is None else self.takes_ms + duration_ms

    def serve(self, ports: Sequence[int], root: str = "") -> None:
        servers.listen(self.box, ports, root, self.now_ms)

    def roll(self) -> int:
        self.box.run["rolls"] = self.box.run.get("rolls", 0) + 1
        return seed_of(self.box, self.box.run["rolls"])


ContainerCommand = Callable[[ContainerCall], int]


def seed_of(box: Box, number: int) -> int:
    """A container's own random source, so that what it does ahead of the clock changes nothing in the cluster."""
    text = f"{uid_of(box.pod)}/{box.spec['name']}/{box.run['started_ms']}/{number}"
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=4).digest()) // 2
