"""Tab completion of a kubectl command line."""

from collections.abc import Iterable

from playground.machinery.objects import name_of
from playground.programs.kubectl import dispatch, kubeconfig, verbs
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.context import Context
from playground.programs.kubectl.errors import FAILURES
from playground.programs.kubectl.flags import Flag, parse
from playground.programs.kubectl.selecting.resource_types import find_resource, resource_for, type_below

_FILE_FLAGS = ("filename", "kubeconfig", "kustomize", "patch-file", "template")


def complete(words: list[str], context: Context) -> list[str] | None:
    """What the last of kubectl's arguments may become, or None if it is a file's name."""
    *before, typed = words or [""]
    try:
        candidates = _candidates(dispatch.find(before), typed, context)
        return None if candidates is None else sorted({each for each in candidates if each.startswith(typed)})
    except FAILURES:
        return []


def _candidates(found: dispatch.Found, typed: str, context: Context) -> Iterable[str] | None:
    spellings = {f"--{flag.name}": flag for flag in found.flags}
    spellings |= {f"-{flag.short}": flag for flag in found.flags if flag.short}
    awaiting = spellings.get(found.words[-1]) if found.words else None
    if awaiting and awaiting.implied:
        awaiting = None
    call = KubectlCall(context, found.path, *parse(found.words[:-1] if awaiting else found.words, found.flags))
    if call.dash is not None:
        return []
    if awaiting:
        return _values(call, awaiting)
    if not typed.startswith("-"):
        return _arguments(call, found.command, typed)
    spelling, equals, _ = typed.partition("=")
    if not equals:
        return [each for each, flag in spellings.items() if flag.simulated and not flag.deprecated]
    values = _values(call, spellings[spelling]) if spelling in spellings else []
    return [f"{spelling}={value}" for value in values or ()]


def _values(call: KubectlCall, flag: Flag) -> Iterable[str] | None:
    if flag.name in _FILE_FLAGS:
        return None
    if flag.name == "namespace":
        return _names(call, "namespaces")
    if flag.name in ("cluster", "context", "user"):
        return _entries(call, f"{flag.name}s")
    return ("false", "true") if flag.type == "bool" else flag.choices


def _arguments(call: KubectlCall, command: KubectlCommand, typed: str) -> Iterable[str] | None:
    if command is dispatch.ROOT or command.name == "help":
        return [verb for verb in verbs.VERBS if verb not in (*verbs.UNSIMULATED, "alpha") and not call.args]
    if command.subcommands:
        return [each.name for each in command.subcommands if each.simulated and not call.args]
    match command.completes:
        case "files":
            return None
        case "objects":
            return _objects(call, command, typed)
        case "nodes":
            return [name for name in _names(call, "nodes") if name not in call.args]
        case "pods" if not call.args:
            return _objects(call, command, typed) if "/" in typed else _names(call, "pods")
        case "types" if not call.args:
            return _fields(call, typed) if "." in typed else [each.plural for each in call.discovery.resources]
        case "clusters" | "contexts" | "users" if not call.args:
            return _entries(call, command.completes)
    return []


def _objects(call: KubectlCall, command: KubectlCommand, typed: str) -> Iterable[str]:
    if call.args and "/" not in call.args[0]:
        return [name for name in _names(call, call.args[0]) if name not in call.args[1:]]
    type_name, slash, _ = typed.partition("/")
    if slash:
        return [ref for name in _names(call, type_name) if (ref := f"{type_name}/{name}") not in call.args]
    types = command.types or [each.plural for each in call.discovery.resources if each.simulated]
    head, comma, _ = typed.rpartition(",")
    return [f"{head}{comma}{each}{'/' if call.args else ''}" for each in types]


def _names(call: KubectlCall, type_name: str) -> list[str]:
    resource = resource_for(call.discovery, type_name)
    return [name_of(obj) for obj in call.client.list(resource.kind_id, call.namespace if resource.namespaced else None)]


def _fields(call: KubectlCall, typed: str) -> list[str]:
    parent = typed.rpartition(".")[0]
    type_name, *path = parent.split(".")
    resource = find_resource(call.discovery, type_name)
    struct = type_below(call.discovery.schema_of(resource.api_version, resource.kind), path)
    return [f"{parent}.{name}" for name in struct.fields] if struct else []


def _entries(call: KubectlCall, section: str) -> list[str]:
    return list(kubeconfig.load(call.context, call.flags).merged[section])
