"""What is stored of the images that podman and docker handle, and of their containers."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from playground.host.tree import Changes
from playground.machinery import records
from playground.machinery.objects import Json, to_json
from playground.machinery.records import Records

ENGINE_NAMESPACE = "_engine"
"""Of the pods that stand for podman's and docker's containers. No namespace of the API can have this name."""


class BuildStep(NamedTuple):
    text: str
    size: int


@dataclass(frozen=True, slots=True)
class Image:
    base: str = ""
    """The catalogue's image that gives it its programs and first files. Empty for `scratch`."""
    created_ms: int = 0
    files: Changes = field(default_factory=dict)
    env: dict[str, str] = field(default_factory=dict)
    user: str = ""
    working_dir: str = "/"
    entrypoint: list[str] = field(default_factory=list)
    command: list[str] = field(default_factory=list)
    stop_signal: str = "TERM"
    ports: list[str] = field(default_factory=list)
    """As in `80/tcp`."""
    labels: dict[str, str] = field(default_factory=dict)
    steps: list[BuildStep] = field(default_factory=list)

    def compute_id(self) -> str:
        """The same content has the same id whenever it is built, as with a build cache."""
        timeless = replace(self, created_ms=0, files=dict(sorted(self.files.items())))
        return hashlib.sha256(to_json(records.dump(timeless))).hexdigest()


def digest_of(image_id: str) -> str:
    """Of its manifest in a registry."""
    return f"sha256:{hashlib.sha256(image_id.encode()).hexdigest()}"


@dataclass(slots=True)
class ImageStore:
    """That of an engine, of a node's containerd, or of the registry."""

    tags: dict[str, str] = field(default_factory=dict)
    """By full reference, the image's id."""
    images: list[str] = field(default_factory=list)
    """An engine also keeps those that have lost their names."""


class PublishedPort(NamedTuple):
    address: str
    """Empty for all of the machine's."""
    port: int
    container_port: int


@dataclass(slots=True)
class EngineContainer:
    id: str
    store: str
    name: str
    image: str
    """As `ps` shows it."""
    image_id: str
    argv: list[str]
    created_ms: int
    pod: Json
    """What the runtime takes it for. The API never sees it."""
    ports: list[PublishedPort] = field(default_factory=list)
    removes_itself: bool = False


class EngineState(NamedTuple):
    images: Records[Image]
    stores: Records[ImageStore]
    containers: Records[EngineContainer]

    @classmethod
    def load(cls, data: Json) -> Self:
        """A part that is empty is left out of the data."""
        images, stores, containers = (data.get(name, {}) for name in cls._fields)
        return cls(Records(Image, images), Records(ImageStore, stores), Records(EngineContainer, containers))

    def dump(self) -> Json:
        return {name: part.dump() for name, part in self._asdict().items() if part}

    def revision(self) -> int:
        return self.images.revision() + self.stores.revision() + self.containers.revision()
