"""`configMapGenerator` and `secretGenerator`, and the hash that their names get."""

import base64
import hashlib
import posixpath
from collections.abc import Iterator

from playground.machinery.go.golang import marshal, quote
from playground.machinery.objects import Json
from playground.programs.kustomize.errors import KustomizeError, doing
from playground.programs.kustomize.loader import Loader
from playground.programs.kustomize.resources import ResId, Resource, describe_all

_NO_WORDS = str.maketrans("013ae", "ghkmt")


def generate(loader: Loader, kind: str, args: Json, shared_options: Json) -> Resource:
    if not args.get("name"):
        raise KustomizeError("a configmap must have a name")
    metadata = {key: args[key] for key in ("name", "namespace") if args.get(key)}
    obj: Json = {"apiVersion": "v1", "kind": kind, "metadata": metadata}
    if kind == "Secret":
        obj |= {"type": args.get("type") or "Opaque", "data": {}}
    with doing("loading KV pairs"):
        pairs = list(_pairs(loader, args))
    seen = set()
    for key, content in pairs:
        if key in seen:
            raise KustomizeError(f"configmap {args['name']} illegally repeats the key `{key}`")
        seen.add(key)
        text = content.decode(errors="replace")
        if kind == "ConfigMap" and text.encode() == content:
            obj.setdefault("data", {})[key] = text
        else:
            obj.setdefault("data" if kind == "Secret" else "binaryData", {})[key] = _folded_base64(content)
    options = args.get("options", {})
    for key in ("labels", "annotations"):
        if marks := shared_options.get(key, {}) | options.get(key, {}):
            metadata[key] = marks
    if options.get("immutable") or shared_options.get("immutable"):
        obj["immutable"] = True
    keeps_name = options.get("disableNameSuffixHash") or shared_options.get("disableNameSuffixHash")
    return Resource(obj, needs_hash=not keeps_name)


def absorb(resources: list[Resource], new: Resource, behavior: str) -> None:
    """Add a generated object, or let it take the place of one of the same name."""
    found = [each for each in resources if each.answers_to(new.id)]
    changes = behavior in ("merge", "replace")
    if len(found) > 1:
        raise KustomizeError(f"found multiple objects {describe_all(found)} that could accept merge of {new.id}")
    if changes != bool(found):
        problem = "exists; behavior must be merge or replace" if found else "does not exist; cannot merge or replace"
        raise KustomizeError(f"id {_go_syntax(new.id)} {problem}")
    if not found:
        resources.append(new)
        return
    old = found[0]
    metadata: Json = {key: old.metadata[key] for key in ("name", "namespace") if key in old.metadata}
    metadata |= {key: marks for key in ("labels", "annotations") if (marks := old.texts(key) | new.texts(key))}
    for key in ("data", "binaryData") if behavior == "merge" else ():
        if isinstance(old.obj.get(key), dict) and old.obj[key]:
            new.obj[key] = old.obj[key] | new.obj.get(key, {})
    old.obj, old.needs_hash = new.obj | {"metadata": metadata}, old.needs_hash and new.needs_hash


def add_hash(resource: Resource) -> None:
    obj = resource.obj
    # Kustomize means to hash the name too, but looks it up by a path that finds nothing.
    hashed = {"kind": obj["kind"], "name": "", "data": obj.get("data", "")}
    for key in ("type", "stringData") if obj["kind"] == "Secret" else ("binaryData",):
        if key in obj:
            hashed[key] = obj[key]
    resource.remember_id()
    digest = hashlib.sha256(marshal(hashed).encode()).hexdigest()
    resource.metadata["name"] = f"{resource.id.name}-{digest[:10].translate(_NO_WORDS)}"


def _pairs(loader: Loader, args: Json) -> Iterator[tuple[str, bytes]]:
    envs = [*args.get("envs", ()), *filter(None, [args.get("env")])]
    literals, files = args.get("literals", ()), args.get("files", ())
    with doing(f"env source files: [{' '.join(envs)}]"):
        for path in envs:
            for line in loader.read(path).removeprefix(b"\xef\xbb\xbf").split(b"\n"):
                name, _, content = line.removesuffix(b"\r").lstrip().partition(b"=")
                if name and not name.startswith(b"#"):
                    yield name.decode(errors="replace"), content
    with doing(f"literal sources [{' '.join(literals)}]"):
        for literal in literals:
            key, equals, value = literal.partition("=")
            if not key or not equals:
                raise KustomizeError(f"invalid literal source {literal}, expected key=value")
            is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
            yield key, (value[1:-1] if is_quoted else value).encode()
    with doing(f"file sources: [{' '.join(files)}]"):
        for source in files:
            key, path = _file_source(source)
            yield key, loader.read(path)


def _file_source(source: str) -> tuple[str, str]:
    match source.split("="):
        case [path]:
            return posixpath.basename(path), path
        case ["", path]:
            raise KustomizeError(f"missing key name for file path {quote(path)} in source {quote(source)}")
        case [key, ""]:
            raise KustomizeError(f"missing file path for key name {quote(key)} in source {quote(source)}")
        case [key, path]:
            return key, path
    raise KustomizeError(f"source {quote(source)} key name or file path contains '='")


def _folded_base64(content: bytes) -> str:
    text = base64.b64encode(content).decode()
    return text if len(text) < 70 else "".join(f"{text[at : at + 70]}\n" for at in range(0, len(text), 70))


def _go_syntax(id_: ResId) -> str:
    gvk = f'resid.Gvk{{Group:"", Version:"v1", Kind:{quote(id_.kind)}, isClusterScoped:false}}'
    return f"resid.ResId{{Gvk:{gvk}, Name:{quote(id_.name)}, Namespace:{quote(id_.namespace)}}}"
