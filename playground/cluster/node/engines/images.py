"""One engine's images, and their way to and from the registry."""

import re
from dataclasses import dataclass

from playground.cluster.node.images.catalogue import Reference
from playground.cluster.node.images.library import Library
from playground.cluster.node.images.registry import REGISTRY
from playground.cluster.node.images.stores import Image, ImageStore
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.host.stops import LimitReached, format_size
from playground.host.tree import Tree, size_of
from playground.machinery.objects import Json

MOST_IMAGES = 50
MOST_NAMES = 200
_AGE_OF_BASES_MS = 14 * 24 * 3600 * 1000


@dataclass
class LocalImages:
    pods: RunningPods
    store_name: str

    @property
    def library(self) -> Library:
        return self.pods.library

    @property
    def tags(self) -> dict[str, str]:
        return dict(self.library.store(self.store_name).tags)

    @property
    def ids(self) -> list[str]:
        """Newest first."""
        return sorted(self.library.store(self.store_name).images, key=lambda it: self[it].created_ms)[::-1]

    def __getitem__(self, image_id: str) -> Image:
        return self.library.state.images[image_id]

    def names_of(self, image_id: str) -> list[str]:
        return sorted(name for name, it in self.tags.items() if it == image_id)

    def with_id(self, text: str) -> str:
        """The whole id that begins so, if there is just one."""
        start = text.removeprefix("sha256:")
        found = [it for it in self.ids if it.startswith(start)] if re.fullmatch("[0-9a-f]{3,}", start) else []
        return found[0] if len(found) == 1 else ""

    def describe(self, image: Image) -> Json:
        return self.library.describe(image)

    def files_of(self, image: Image) -> Tree:
        tree: Tree = self.describe(image)["tree"]
        return tree

    def has_repository(self, reference: Reference) -> bool:
        """Whether the catalogue knows the name, whatever the tag."""
        return "is_plain" not in self.library.catalogue.entry(str(reference))

    def can_build_on(self, base: str) -> bool:
        return "pull_error" not in self.library.catalogue.entry(base)

    def published(self, reference: Reference) -> Image | None:
        """What a registry has under that name."""
        if image_id := self.library.pushed(reference):
            return self[image_id]
        entry = self.library.catalogue.entry(str(reference))
        if "pull_error" in entry or ("is_plain" in entry and self.library.is_only_local(str(reference))):
            return None
        ports = sorted(
            {port for server in entry["servers"][:1] if entry["command"] for port in server.get("ports", ())}
        )
        return Image(
            str(reference),
            self.pods.state.disks.machines.first.state.booted_ms - _AGE_OF_BASES_MS,
            env={name: value.replace("{version}", entry["version"]) for name, value in entry["env"].items()},
            ports=[f"{port}/tcp" for port in ports if "is_plain" not in entry and entry["command"] != ["python3"]],
            **{name: entry[name] for name in ("user", "working_dir", "entrypoint", "command", "stop_signal")},
        )

    def add(self, image: Image) -> str:
        """Returns its id. Raises `LimitReached`."""
        images, image_id = self.library.state.images, image.compute_id()
        if image_id not in images:
            self.drop_unused()
            limit = self.pods.api.limits.file_bytes
            if sum(size_of(it.files) for it in (*images.values(), image)) > limit:
                raise LimitReached(f"{format_size(limit)} of files in all images; remove one with rmi")
            if len(images) >= MOST_IMAGES:
                raise LimitReached(f"{MOST_IMAGES} images; remove one with rmi")
            images[image_id] = image
        if image_id not in self.library.store(self.store_name).images:
            self._to_change(self.store_name).images.append(image_id)
        return image_id

    def tag(self, image_id: str, name: str) -> None:
        self._name(self.store_name, name, image_id)

    def push(self, image_id: str, name: str) -> None:
        self._name(REGISTRY, name, image_id)

    def untag(self, name: str) -> None:
        del self._to_change(self.store_name).tags[name]

    def remove(self, image_id: str) -> None:
        for name in self.names_of(image_id):
            self.untag(name)
        self._to_change(self.store_name).images.remove(image_id)
        self.drop_unused()

    def drop_unused(self) -> None:
        state = self.library.state
        used = {it for store in state.stores.values() for it in (*store.images, *store.tags.values())}
        if unused := set(state.images) - used - {it.image_id for it in state.containers.values()}:
            runs = ((it.run, it.previous) for pod in self.pods.state.pods.values() for it in pod.containers.values())
            for image_id in sorted(unused - {run.image_id for pair in runs for run in pair if run}):
                del state.images[image_id]

    def _name(self, store_name: str, name: str, image_id: str) -> None:
        if len({*self.library.store(store_name).tags, name}) > MOST_NAMES:
            raise LimitReached(f"{MOST_NAMES} names of images")
        self._to_change(store_name).tags[name] = image_id

    def _to_change(self, store_name: str) -> ImageStore:
        self.pods.state.disks.machines.learner_revision += 1
        return self.library.state.stores.setdefault(store_name, ImageStore())
