"""Image references, and the catalogue that says what is behind each."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import yaml

from playground.cluster.node.images.names import HUB, LIBRARY, OFFICIAL_IMAGES, is_slip_of, original_of, with_registry
from playground.cluster.node.images.registry import is_in_registry
from playground.machinery.objects import Json

TOOLS = ("sh", "bash", "curl", "wget", "nslookup", "nc", "ping", "dig")
"""The programs that one image has and another lacks."""
DEFAULTS: Json = {
    "tags": ".*",
    "entrypoint": [],
    "command": [],
    "env": {},
    "user": "",
    "working_dir": "/",
    "version": "",
    "tools": [],
    "programs": [],
    "accounts": {},
    "owned": [],
    "stop_signal": "TERM",
    "files": {},
    "servers": [],
    "replies": [],
    "size_mb": 20,
    "cpu_millis": 1,
    "memory_mib": 1,
    "request_ms": 0.2,
}
PLAIN_SERVER: Json = DEFAULTS | {
    "is_plain": True,
    "base": "debian",
    "command": ["server"],
    "tools": list(TOOLS),
    "servers": [
        {
            "run": "",
            "log": "The program in {image} is not simulated here; a plain server stands in for it.",
            "access_log": '{client} "{method} {path}" {status}',
            "routes": [{"body": "Hello from {hostname}\n"}],
        }
    ],
}

_PART = r"[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*"
_REFERENCE = re.compile(
    rf"(?P<name>[a-zA-Z0-9.-]+(?::\d+)?(?:/{_PART})+)(?::(?P<tag>\w[\w.-]{{0,127}}))?(?:@(?P<digest>sha256:[0-9a-f]{{64}}))?",
    re.ASCII,
)
_DENIED = (
    "pull access denied, repository does not exist or may require authorization: "
    "server message: insufficient_scope: authorization failed"
)


class Reference(NamedTuple):
    name: str
    """With its registry, as in `docker.io/library/nginx`."""
    tag: str
    digest: str

    def __str__(self) -> str:
        return f"{self.name}@{self.digest}" if self.digest else f"{self.name}:{self.tag}"


class InvalidImageName(ValueError):
    pass


def parse_reference(image: str) -> Reference:
    full = with_registry(image)
    if found := _REFERENCE.fullmatch(full):
        return Reference(found["name"], found["tag"] or "latest", found["digest"] or "")
    reason, path = "invalid reference format", full.partition("/")[2].partition(":")[0]
    if path != path.lower():
        reason += f": repository name ({path}) must be lowercase"
    raise InvalidImageName(
        f'Failed to apply default image tag "{image}": couldn\'t parse image name "{image}": {reason}'
    )


class Catalogue:
    def __init__(self, extra: Sequence[Json]) -> None:
        self._entries = _built_in() | _by_name(extra)
        self._found: dict[str, Json] = {}

    def entry(self, image: str) -> Json:
        """What the image is, with its `tag`, and a `pull_error` if there is no such image."""
        if image not in self._found:
            self._found[image] = self._look_up(parse_reference(image))
        return self._found[image]

    def _look_up(self, reference: Reference) -> Json:
        name = reference.name if reference.name in self._entries else original_of(reference.name)
        entry = self._entries.get(name, PLAIN_SERVER) | {"tag": reference.tag, "reference": str(reference)}
        failure = f'failed to pull and unpack image "{reference}": failed to resolve reference "{reference}": '
        unknown = name not in self._entries and self._is_unknown(name)
        if unknown and reference.name.startswith(HUB):
            return entry | {"pull_error": failure + _DENIED}
        if unknown or "nosuch" in reference.tag or not (reference.digest or re.fullmatch(entry["tags"], reference.tag)):
            return entry | {"pull_error": f"rpc error: code = NotFound desc = {failure}{reference}: not found"}
        if version := re.match(r"v?(\d[\d.]*)", reference.tag):
            entry["version"] = version[1]
        if "alpine" in reference.tag:
            kept = [tool for tool in entry["tools"] if tool != "bash"]
            entry["tools"] = [*kept, "wget", "nslookup", "nc", "ping"]
            entry["base"] = "alpine"
        return entry

    def _is_unknown(self, name: str) -> bool:
        """Whether no registry has an image that the catalogue lacks."""
        if name.startswith(LIBRARY):
            return name.removeprefix(LIBRARY) not in OFFICIAL_IMAGES
        return is_in_registry(name) or "nosuch" in name or any(is_slip_of(known, name) for known in self._entries)


def _with_base(entry: Json) -> Json:
    """Unless it is named, the base follows from the shells."""
    return {"base": "debian" if "bash" in entry["tools"] else "alpine" if "sh" in entry["tools"] else ""} | entry


def _by_name(entries: Sequence[Json]) -> dict[str, Json]:
    return {with_registry(name): _with_base(DEFAULTS | entry) for entry in entries for name in entry["names"]}


@cache
def _built_in() -> dict[str, Json]:
    return _by_name(yaml.load(files(__package__).joinpath("images.yaml").read_bytes(), yaml.CSafeLoader))
