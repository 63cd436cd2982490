"""A pod's volumes."""

from playground.machinery.go.golang import format_value
from playground.machinery.objects import Json, dig
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.text import NONE, UNSET, Lines, boolean, indent
from playground.programs.kubectl.describe.volume_sources import SOURCES

# How an absent field is shown, unless as nothing.
_ABSENT = {
    **dict.fromkeys(("readOnly", "optional", "chapAuthDiscovery", "chapAuthSession"), "false"),
    **dict.fromkeys(("initiatorName", "lun"), NONE),
    "options": "map[]",
    "partition": "0",
    "portals": "[]",
    "secretRef": "nil",
    "sizeLimit": UNSET,
}


def describe_volumes(spec: Json, *, in_template: bool) -> Lines:
    """A template indents the names by one space less, and is itself indented."""
    yield text.heading("Volumes", spec.get("volumes"))
    for volume in spec.get("volumes", ()):
        yield f"{' ' if in_template else '  '}{volume['name']}:"
        yield from indent(describe_source(volume), 1 if in_template else 2)


def describe_source(volume: Json) -> Lines:
    kind = next((key for key in volume if key in SOURCES), None)
    if kind is None:
        yield "<unknown>"
        return
    source = volume[kind]
    title, fields = SOURCES[kind]
    yield f"Type:\t{title}"
    yield from (f"{label}\t{_field(source, field)}" for label, field in fields.items())
    match kind:
        case "downwardAPI":
            yield "Items:"
            yield from indent(map(_downward_item, source.get("items", ())))
        case "projected":
            for projection in source.get("sources") or ():
                yield from _projection(projection)
        case "csi":
            attributes = text.pairs("VolumeAttributes", source.get("volumeAttributes"))
            yield from _shifted(attributes) if source.get("volumeAttributes") else attributes
        case "ephemeral":
            yield from _claim_template(source["volumeClaimTemplate"])


def _field(source: Json, field: str) -> str:
    if field not in source:
        return _ABSENT.get(field, "")
    if field == "secretRef":
        return f"&LocalObjectReference{{Name:{source[field].get('name', '')},}}"
    return ", ".join(source[field]) if field == "targetWWNs" else format_value(source[field])


def _downward_item(item: Json) -> str:
    return f"{dig(item, 'fieldRef', 'fieldPath') or dig(item, 'resourceFieldRef', 'resource')} -> {item['path']}"


def _projection(projection: Json) -> Lines:
    for field, label in (("secret", "SecretName"), ("configMap", "ConfigMapName")):
        if field in projection:
            yield f"{label}:\t{projection[field].get('name', '')}"
            yield f"Optional:\t{boolean(projection[field].get('optional'))}"
    if "downwardAPI" in projection:
        yield "DownwardAPI:\ttrue"
    yield from text.optional("TokenExpirationSeconds", dig(projection, "serviceAccountToken", "expirationSeconds"))


def _claim_template(claim: Json) -> Lines:
    yield f"StorageClass:\t{claim['spec'].get('storageClassName', '')}"
    yield f"Volume:\t{claim['spec'].get('volumeName', '')}"
    yield from _shifted(text.labels_and_annotations(claim))
    yield "Capacity:\t"
    yield "Access Modes:\t"
    yield from text.optional("VolumeMode", claim["spec"].get("volumeMode"))


def _shifted(lines: Lines) -> Lines:
    """kubectl indents these values as well as their titles."""
    return (line.replace("\t", "\t    ", 1) for line in lines)
