"""Where the generators of ConfigMaps and Secrets take their keys from, and the hash that names their content."""

import hashlib
import posixpath
from collections.abc import Iterator, Sequence

from playground.machinery.go.golang import marshal
from playground.machinery.objects import Json, name_of
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError, file_error
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.writing.variable_names import check_variable_name

Entries = Iterator[tuple[str, bytes]]

APPEND_HASH = Flag("append-hash", "End the name with a hash of the content.", "bool")
FROM_FILE = Flag("from-file", "A file, KEY=FILE, or a folder, each of whose files becomes a key.", "slice")
SOURCE_FLAGS = (
    APPEND_HASH,
    FROM_FILE,
    Flag("from-env-file", "A file of KEY=VALUE lines.", "slice"),
    Flag("from-literal", "A KEY=VALUE; may be repeated.", "array"),
)
# Keeps a hash from spelling words.
_HASH_LETTERS = str.maketrans("013ae", "ghkmt")


def entries(call: KubectlCall) -> Entries:
    flags = call.flags
    if flags["from-env-file"] and (flags["from-file"] or flags["from-literal"]):
        raise KubectlError("from-env-file cannot be combined with from-file or from-literal")
    yield from file_entries(call, flags["from-file"])
    for literal in flags["from-literal"]:
        key, equals, value = literal.partition("=")
        if not key or not equals:
            raise KubectlError(f"invalid literal source {literal}, expected key=value")
        yield key, value.encode()
    for path in flags["from-env-file"]:
        yield from _env_entries(call, path)


def file_entries(call: KubectlCall, sources: Sequence[str]) -> Entries:
    files = call.context.files
    for source in sources:
        key, path = _key_and_path(source)
        if not files.is_dir(path):
            yield key, _read(call, path)
            continue
        if "=" in source:
            raise KubectlError("cannot give a key name for a directory path")
        for name in sorted(files.list_dir(path)):
            if not files.is_dir(inner := posixpath.join(path, name)):
                yield name, _read(call, inner)


def name_by_content(call: KubectlCall, obj: Json) -> None:
    if not call.flags["append-hash"]:
        return
    content = {"kind": obj["kind"], "name": name_of(obj), "data": obj["data"]}
    if obj["kind"] == "Secret":
        content["type"] = obj["type"]
    elif obj["binaryData"]:
        content["binaryData"] = obj["binaryData"]
    digest = hashlib.sha256(marshal(content).encode()).hexdigest()
    obj["metadata"]["name"] += "-" + digest[:10].translate(_HASH_LETTERS)


def _key_and_path(source: str) -> tuple[str, str]:
    match source.split("="):
        case [path]:
            return posixpath.basename(path), path
        case ["", path]:
            raise KubectlError(f"key name for file path {path} missing")
        case [key, ""]:
            raise KubectlError(f"file path for key name {key} missing")
        case [key, path]:
            return key, path
    raise KubectlError("key names or file paths cannot contain '='")


def _read(call: KubectlCall, path: str) -> bytes:
    try:
        return call.context.files.read(path)
    except OSError as error:
        raise file_error("error reading", path, error) from None


def _env_entries(call: KubectlCall, path: str) -> Entries:
    if call.context.files.is_dir(path):
        raise KubectlError("env config file cannot be a directory")
    for number, content in enumerate(_read(call, path).split(b"\n"), 1):
        try:
            line = content.removesuffix(b"\r").decode("utf-8-sig").lstrip()
        except UnicodeDecodeError:
            shown = " ".join(map(str, content))
            raise KubectlError(f"env file {path} contains invalid utf8 bytes at line {number}: [{shown}]") from None
        if line and not line.startswith("#"):
            key, equals, value = line.partition("=")
            check_variable_name(key)
            yield key, (value if equals else call.context.env.get(key, "")).encode()
