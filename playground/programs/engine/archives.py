"""`save` and `load`. An archive has the OCI layout, but names the base image where a real one holds its layers."""

import json
import posixpath
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256

from pydantic import TypeAdapter

from playground.cluster.client.engines import Image, InvalidImageName, parse_reference
from playground.host.raw import as_bytes, as_text
from playground.host.tree import Entry, Tree, clean, file_entry, with_folders
from playground.machinery import records
from playground.machinery.clock import format_timestamp
from playground.machinery.objects import Json, dig, from_json, to_json
from playground.programs.engine import tar_files
from playground.programs.engine.call import EngineCall, EngineCommand, EngineError, file_error, unsimulated
from playground.programs.engine.inspecting import config_of
from playground.programs.kubectl.flags import Flag

MOST_LOADED = 10
_MEDIA = "application/vnd.oci.image"
_NAME = "io.containerd.image.name"
_OWN = "playground"
"""The field of an image's configuration that holds what the playground knows of it."""
_WHITEOUT = ".wh."
_FORMATS = ("docker-archive", "oci-archive")


def _layer_of(image: Image) -> bytes:
    files = {}
    for path, entry in image.files.items():
        folder, name = posixpath.split(path)
        files[path if entry else posixpath.join(folder, _WHITEOUT + name)] = entry or file_entry(b"")
    return tar_files.pack(files)


def _save(call: EngineCall) -> None:
    if call.flags["format"] not in _FORMATS:
        raise unsimulated(f"the format {call.flags['format']}")
    files: dict[str, Entry] = {}

    def blob(kind: str, content: bytes) -> Json:
        digest = sha256(content).hexdigest()
        files[f"/blobs/sha256/{digest}"] = file_entry(content)
        return {"mediaType": f"{_MEDIA}.{kind}", "digest": f"sha256:{digest}", "size": len(content)}

    manifests, listed = [], []
    for text in list(dict.fromkeys(call.args))[
        : None if not call.is_podman or call.flags["multi-image-archive"] else 1
    ]:
        image, name = call.images[call.image(text)], call.find_name(text)
        layer = blob("layer.v1.tar", _layer_of(image))
        described = {"architecture": "amd64", "os": "linux", "created": format_timestamp(image.created_ms)}
        described_more = {"config": config_of(image), "rootfs": {"type": "layers", "diff_ids": [layer["digest"]]}}
        own = {_OWN: records.dump(replace(image, files={}))}
        config = blob("config.v1+json", to_json(described | described_more | own))
        manifest = blob("manifest.v1+json", to_json({"schemaVersion": 2, "config": config, "layers": [layer]}))
        manifests.append(manifest | ({"annotations": {_NAME: name}} if name else {}))
        names = [call.shown(name)] if name else None
        listed.append({"Config": _path_of(config)[1:], "RepoTags": names, "Layers": [_path_of(layer)[1:]]})
    texts: Json = {
        "/index.json": {"schemaVersion": 2, "manifests": manifests},
        "/oci-layout": {"imageLayoutVersion": "1.0.0"},
    }
    texts |= {"/manifest.json": listed} if call.flags["format"] == "docker-archive" else {}
    content = tar_files.pack(with_folders(files | {path: file_entry(to_json(it)) for path, it in texts.items()}))
    if path := call.flags["output"]:
        try:
            call.files.write(path, content, makes_folders=False)
        except OSError as error:
            raise file_error("open", path, error) from None
    else:
        call.out(as_text(content))


def _path_of(descriptor: Json) -> str:
    return f"/blobs/{descriptor['digest'].replace(':', '/')}"


def _images_in(call: EngineCall, archive: Tree) -> Iterator[tuple[str, Image]]:
    """With their names. Whatever is wrong in the archive raises what a wrong look-up does."""

    def read(descriptor: Json) -> bytes:
        content = archive[_path_of(descriptor)].content
        if descriptor["digest"] != f"sha256:{sha256(content).hexdigest()}":
            raise ValueError("digest")
        return content

    entries = from_json(archive["/index.json"].content)["manifests"]
    if not 0 < len(entries) <= MOST_LOADED:
        raise ValueError("count")
    for entry in entries:
        manifest = from_json(read(entry))
        image = TypeAdapter(Image).validate_json(json.dumps(from_json(read(manifest["config"]))[_OWN] | {"files": {}}))
        if not 0 <= image.created_ms < 2**43 or any(not 0 <= step.size < 2**40 for step in image.steps):
            raise ValueError("range")
        if image.base and not call.images.can_build_on(image.base):
            raise ValueError("base")
        files: dict[str, Entry | None] = {}
        for path, it in (tar_files.unpack(read(manifest["layers"][0]), call.context.limits) or {}).items():
            folder, name = posixpath.split(path)
            files[clean(f"{folder}/{name.removeprefix(_WHITEOUT)}")] = None if name.startswith(_WHITEOUT) else it
        name = dig(entry, "annotations", _NAME)
        yield str(parse_reference(name)) if name else "", replace(image, files=files)


def _load(call: EngineCall) -> None:
    path = call.flags["input"]
    try:
        content = call.files.read(path) if path else as_bytes(call.context.stdin)
    except OSError as error:
        raise file_error("open", path, error) from None
    if not content and not path:
        docker = "requested load from stdin, but stdin is empty"
        raise EngineError(docker, "cannot read from terminal, use command-line redirection or the --input flag")
    try:
        found = list(_images_in(call, tar_files.unpack(content, call.context.limits) or {}))
    except (LookupError, ValueError, TypeError, AttributeError, RecursionError, InvalidImageName):
        raise EngineError("the archive is damaged, or was not written by the playground's podman or docker") from None
    for name, image in found:
        image_id = call.images.add(image)
        if name:
            call.images.tag(image_id, name)
        call.out(
            f"Loaded image: {call.shown(name)}\n"
            if name
            else f"Loaded image{call.either(' ID', '')}: sha256:{image_id}\n"
        )


_QUIET = Flag("quiet", "Print no progress.", "bool", "q")
_SAVE_FLAGS = (
    Flag("output", "Write to this file, and not to standard output.", short="o"),
    Flag("format", "docker-archive or oci-archive (podman only).", default=_FORMATS[0], choices=_FORMATS),
    Flag("multi-image-archive", "Save more than the first image (podman only).", "bool", "m"),
    _QUIET,
)
_LOAD_FLAGS = (Flag("input", "Read this file, and not standard input.", short="i"), _QUIET)
COMMANDS = {
    "save": EngineCommand("Write images to a tar archive", "IMAGE...", _save, _SAVE_FLAGS, 1, MOST_LOADED, "image"),
    "load": EngineCommand("Read images from a tar archive", "", _load, _LOAD_FLAGS, 0, 0, "file"),
}
