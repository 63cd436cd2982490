"""A container's environment variables."""

import math

from playground.machinery.objects import Json, dig
from playground.machinery.quantity import parse_quantity
from playground.programs.kubectl.describe.text import Lines, boolean, heading, indent

_RESOLVED_FIELDS = ("metadata.name", "metadata.namespace")


def describe_environment(container: Json, pod: Json | None) -> Lines:
    """`pod` is where references to its own metadata are looked up; a template has none."""
    if sources := container.get("envFrom"):
        yield "Environment Variables from:"
        yield from indent(map(_source, sources))
    yield heading("Environment", container.get("env"))
    for variable in container.get("env", ()):
        yield from indent(_variable(variable, container, pod))


def _source(source: Json) -> str:
    kind = "ConfigMap" if "configMapRef" in source else "Secret"
    reference = source.get("configMapRef") or source.get("secretRef", {})
    prefix = f" with prefix '{source['prefix']}'" if source.get("prefix") else ""
    return f"{reference.get('name', '')}\t{kind}{prefix}\tOptional: {boolean(reference.get('optional'))}"


def _variable(variable: Json, container: Json, pod: Json | None) -> Lines:
    name = variable["name"]
    match variable.get("valueFrom"):
        case None:
            first, *others = variable.get("value", "").split("\n")
            yield f"{name}:\t{first}"
            yield from (f"\t{line}" for line in others)
        case {"fieldRef": field}:
            path = field["fieldPath"]
            value = dig(pod, *path.split("."), default="") if path in _RESOLVED_FIELDS else ""
            yield f"{name}:\t{value} ({field.get('apiVersion', '')}:{path})"
        case {"resourceFieldRef": field}:
            yield f"{name}:\t{_resource_field(container, field)} ({field['resource']})"
        case {"secretKeyRef": key}:
            yield f"{name}:\t<set to the key '{key['key']}' in secret '{key.get('name', '')}'>\t{_optional(key)}"
        case {"configMapKeyRef": key}:
            yield f"{name}:\t<set to the key '{key['key']}' of config map '{key.get('name', '')}'>\t{_optional(key)}"


def _optional(reference: Json) -> str:
    return f"Optional: {boolean(reference.get('optional'))}"


def _resource_field(container: Json, field: Json) -> str:
    amount = parse_quantity(dig(container, "resources", *field["resource"].split(".", 1), default=0))
    if not amount and field["resource"] in ("limits.cpu", "limits.memory"):
        return "node allocatable"
    return str(math.ceil(amount / (parse_quantity(field.get("divisor", 0)) or 1)))
