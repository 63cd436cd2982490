"""Reading what `-f` names: files, folders, patterns and standard input."""

import posixpath
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from playground.host.files import Files
from playground.machinery.decoding import DecodingError, decode
from playground.machinery.discovery import Discovery, Resource
from playground.machinery.errors import aggregate
from playground.machinery.go.golang import json_type, marshal, quote
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.manifests.validation import schema_problems
from playground.machinery.manifests.yaml import load_documents
from playground.machinery.objects import Json, clone
from playground.messages import N_
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError, Unsimulated, file_error, raise_all
from playground.programs.kubectl.selecting.resource_types import require_simulated, resource_for_manifest, unregistered

STDIN = "STDIN"
ONLY_DECLARED = N_("The playground has no internet. `-f` reads files, and only those addresses that the lesson gives.")
_EXTENSIONS = (".json", ".yaml", ".yml")
_DEEPEST_PATTERN = 64
"""Each folder of a pattern is one level of recursion."""


class Manifest(NamedTuple):
    resource: Resource
    obj: Json
    source: str


def read_manifests(call: KubectlCall) -> tuple[list[Manifest | Exception], bool]:
    """Each object or the failure in its place, and whether a single file was named."""
    names, files = call.flags["filename"], call.context.files
    if folder := call.flags.get("kustomize"):
        return _read_kustomization(call, folder), False
    paths: list[str] = []
    errors: list[Exception] = []
    given = {"-": call.context.stdin}
    for name in names:
        if name.startswith(("http://", "https://")):
            given[name] = _declared_at(call, name)
            paths.append(name)
        elif name == "-" and name in paths:
            errors.append(KubectlError("standard input cannot be used for multiple arguments"))
        elif name == "-":
            paths.append(name)
        elif matches := _expand(files, name):
            paths += [path for match in matches for path in _walk(files, match, call.flags.get("recursive"))]
        else:
            errors.append(KubectlError(f"the path {quote(name)} does not exist"))
    raise_all(errors)
    if not paths:
        raise KubectlError(
            f"error reading [{' '.join(names)}]: recognized file extensions are [{' '.join(_EXTENSIONS)}]"
        )
    if not call.flags.get("local"):
        call.config.require_cluster()
    validate = "validate" in call.flags.declared and call.validation != "Ignore"
    found: list[Manifest | Exception] = []
    for path in paths:
        source = STDIN if path == "-" else path
        try:
            content = given[path].encode() if path in given else files.read(path)
        except OSError as error:
            found.append(file_error("open", path, error))
        else:
            found += decode_manifests(call, content, source, validate=validate)
    return found, len(paths) == 1 and paths[0] not in given


def _declared_at(call: KubectlCall, url: str) -> str:
    if (text := call.client.file_at(url)) is None:
        call.context.tip(ONLY_DECLARED)
        raise Unsimulated(f"fetching {quote(url)} from the internet")
    return text


def _read_kustomization(call: KubectlCall, folder: str) -> list[Manifest | Exception]:
    # Most commands have no use for Kustomize, which takes a while to import.
    from playground.programs.kubectl.selecting.kustomized import kustomized

    if call.flags["filename"]:
        raise KubectlError("only one of -f or -k can be specified")
    if call.flags.get("recursive"):
        raise KubectlError("the -k flag can't be used with -f or -R")
    objects = kustomized(call, folder)
    if not call.flags.get("local"):
        call.config.require_cluster()
    return [each for obj in objects for each in _decode(call, clone(obj), folder)]


def decode_manifests(
    call: KubectlCall, content: bytes, source: str, *, validate: bool
) -> Iterator[Manifest | Exception]:
    """The objects in a file, with Lists taken apart. Bad syntax or a failed validation ends the file."""
    try:
        for document in load_documents(content, call.context.limits):
            if validate and (problem := type_problem(call.discovery, document, strict=call.validation == "Strict")):
                yield KubectlError(
                    f"error validating {quote(source)}: error validating data: {problem}; "
                    "if you choose to ignore these errors, turn validation off with --validate=false"
                )
                return
            yield from _decode(call, document, source)
    except ManifestSyntaxError as error:
        yield KubectlError(f"error parsing {source}: {error}")


def _expand(files: Files, pattern: str) -> list[str]:
    if files.exists(pattern):
        return [pattern] if pattern else []
    folder, name = posixpath.split(pattern)
    if not any(character in pattern for character in "*?[") or pattern.count("/") > _DEEPEST_PATTERN:
        return []
    return [
        posixpath.join(parent, entry)
        for parent in (_expand(files, folder) if folder else [""])
        if files.is_dir(parent or ".")
        for entry in sorted(files.list_dir(parent or "."))
        if fnmatchcase(entry, name)
    ]


def _walk(files: Files, path: str, recursive: bool) -> Iterator[str]:
    if not files.is_dir(path):
        yield path
        return
    for entry in sorted(files.list_dir(path)):
        child = posixpath.normpath(posixpath.join(path, entry))
        if recursive if files.is_dir(child) else child.endswith(_EXTENSIONS):
            yield from _walk(files, child, recursive)


def type_problem(discovery: Discovery, document: Any, *, strict: bool = True) -> str:
    """Why kubectl's own validation refuses a document, if it does."""
    problems = list(_type_problems(document))
    # The server cannot validate a List, so kubectl checks its items itself.
    if strict and not problems and document["kind"] == "List":
        items = document.get("items")
        if not isinstance(items, list):
            return "invalid object to validate"
        for item in items:
            problems += list(_type_problems(item)) or _schema_problems(discovery, item)
    return aggregate(problems) if problems else ""


def _type_problems(document: Any) -> Iterator[str]:
    if not isinstance(document, dict):
        yield "invalid object to validate"
        return
    for key in ("apiVersion", "kind"):
        value = document.get(key)
        if not isinstance(value, str):
            yield f"{key} not set" if value is None else f"{key} isn't string type"
        elif key == "apiVersion" and value.count("/") > 1:
            yield f"unexpected GroupVersion string: {value}"


def _schema_problems(discovery: Discovery, item: Json) -> Iterable[str]:
    resource = resource_for_manifest(discovery, item["apiVersion"], item["kind"])
    return (
        schema_problems(item, discovery.schema_of(resource.api_version, resource.kind), resource.kind)
        if resource and resource.simulated
        else ()
    )


def _decode(call: KubectlCall, document: Any, source: str) -> Iterator[Manifest | Exception]:
    if problem := _decoding_problem(call.discovery, document):
        yield KubectlError(f"unable to decode {quote(source)}: {problem}")
        return
    api_version, kind = document.get("apiVersion") or "", document["kind"]
    if "items" in document:
        implied = {"apiVersion": api_version, "kind": kind.removesuffix("List")}
        for item in document["items"] or ():
            untyped = isinstance(item, dict) and not item.get("kind") and not item.get("apiVersion")
            yield from _decode(call, item | implied if untyped else item, source)
        return
    if document.get("metadata") is None:
        document["metadata"] = {}
    resource = resource_for_manifest(call.discovery, api_version, kind)
    if call.flags.get("local") and (resource is None or resource.custom):
        yield _local_custom_object(call, document, source)
        return
    if resource is None:
        name, namespace = (quote(str(document["metadata"].get(key) or "")) for key in ("name", "namespace"))
        yield KubectlError(
            f"resource mapping not found for name: {name} namespace: {namespace} from {quote(source)}: "
            f"no matches for kind {quote(kind)} in version {quote(api_version)}\nensure CRDs are installed first"
        )
        return
    try:
        yield Manifest(require_simulated(resource), document, source)
    except Unsimulated as error:
        yield error


def _local_custom_object(call: KubectlCall, obj: Json, source: str) -> Manifest | Exception:
    """With `--local` no server is asked, so any kind will do, except for `set`, which needs a Go type."""
    api_version, kind = obj.get("apiVersion") or "", obj["kind"]
    if call.path.split()[1] == "set":
        return KubectlError(f"unable to decode {quote(source)}: {unregistered(api_version, kind)}")
    group, _, version = api_version.rpartition("/")
    return Manifest(Resource(kind, f"{kind.lower()}s", group, version, custom=True), obj, source)


def _decoding_problem(discovery: Discovery, document: Any) -> str:
    def mismatch(value: Any, place: str) -> str:
        return f"json: cannot unmarshal {json_type(value)} into Go {place}"

    if not isinstance(document, dict):
        return mismatch(document, "value of type unstructured.detector")
    if not isinstance(document.get("kind"), str) or not document["kind"]:
        return f"Object 'Kind' is missing in '{marshal(document)}'"
    if not isinstance(document.get("apiVersion"), str | None):
        return mismatch(document["apiVersion"], "struct field metadataOnlyObject.apiVersion of type string")
    if not isinstance(document.get("items"), list | None):
        return mismatch(document["items"], "struct field decodeList.items of type []json.RawMessage")
    metadata = document.get("metadata")
    if metadata is None:
        return ""
    if not isinstance(metadata, dict):
        return mismatch(metadata, "struct field metadataOnlyObject.metadata of type v1.ObjectMeta")
    try:
        # Every kind has the same metadata, so any one's type will do.
        decode(discovery.schema_of("v1", "Pod"), {"metadata": metadata})
    except DecodingError as error:
        return str(error)
    return ""
