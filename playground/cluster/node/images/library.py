"""The images that were built or pushed in the sandbox, in the shape of the catalogue's entries."""

from playground.cluster.node.images.catalogue import DEFAULTS, Catalogue, Reference, parse_reference
from playground.cluster.node.images.contents import files_of
from playground.cluster.node.images.registry import REGISTRY, is_in_registry
from playground.cluster.node.images.stores import EngineState, Image, ImageStore, digest_of
from playground.host.tree import existing, size_of
from playground.limits import MIB
from playground.machinery.objects import Json

_SCRATCH: Json = DEFAULTS | {"base": "", "size_mb": 0, "tag": "", "reference": "scratch"}


class Library:
    def __init__(self, catalogue: Catalogue, state: EngineState) -> None:
        self.catalogue, self.state = catalogue, state
        self._entries: dict[tuple[str, str], Json] = {}

    def describe(self, image: Image) -> Json:
        base = self.catalogue.entry(image.base) if image.base else _SCRATCH
        tree = dict(sorted(existing({**files_of(base), **image.files}).items()))
        own = {name: getattr(image, name) for name in ("env", "user", "working_dir", "entrypoint", "command")}
        return {
            **base,
            **own,
            "stop_signal": image.stop_signal,
            "tree": tree,
            "base_reference": base["reference"],
            "size_bytes": base["size_mb"] * MIB + size_of(image.files),
            "has_own_command": [image.entrypoint, image.command] != [base["entrypoint"], base["command"]],
        }

    def entry(self, name: str, image_id: str) -> Json:
        """Without an id, the name is the catalogue's."""
        if not image_id:
            return self.catalogue.entry(name)
        if (name, image_id) not in self._entries:
            known = {"reference": str(parse_reference(name)), "digest": digest_of(image_id)}
            self._entries[name, image_id] = self.describe(self.state.images[image_id]) | known
        return self._entries[name, image_id]

    def store(self, name: str) -> ImageStore:
        """For reading."""
        return self.state.stores.get(name) or ImageStore()

    def pushed(self, reference: Reference) -> str:
        """The id of what the registry holds there, or nothing."""
        if not is_in_registry(reference.name):
            return ""
        tags = self.store(REGISTRY).tags
        if not reference.digest:
            return tags.get(str(reference), "")
        same_name = (it for name, it in tags.items() if name.startswith(f"{reference.name}:"))
        return next((it for it in same_name if digest_of(it) == reference.digest), "")

    def is_only_local(self, reference: str) -> bool:
        """Whether somebody gave an image this name, so that no stand-in may pass for it."""
        named = (store.tags.get(reference) for store in self.state.stores.values())
        return any(self.state.images[image_id].base != reference for image_id in named if image_id)

    def id_on(self, node: str, name: str) -> str:
        """A node keeps what it has pulled, whatever is pushed under that name later."""
        return self.store(_of_node(node)).tags.get(str(parse_reference(name)), "") if is_in_registry(name) else ""

    def entry_on(self, node: str, name: str) -> Json:
        return self.entry(name, self.id_on(node, name))

    def note_pull(self, node: str, reference: str, image_id: str) -> None:
        self.state.stores.setdefault(_of_node(node), ImageStore()).tags[reference] = image_id


def _of_node(name: str) -> str:
    return f"containerd@{name}"
