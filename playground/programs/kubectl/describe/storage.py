"""`kubectl describe persistentvolume`, `persistentvolumeclaim` and `storageclass`"""

from playground.machinery.core import storage
from playground.machinery.core.storage import capacity_and_modes
from playground.machinery.go.durations import age
from playground.machinery.go.golang import format_value
from playground.machinery.objects import Json, annotations_of, dig, name_of
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import NONE, UNSET, Lines, indent
from playground.programs.kubectl.describe.volumes import describe_source


def describe_volume(volume: Json, surroundings: Surroundings) -> Lines:
    spec = volume["spec"]
    yield f"Name:\t{name_of(volume)}"
    yield from text.labels_and_annotations(volume)
    yield _finalizers(volume)
    yield f"StorageClass:\t{storage.class_name(volume)}"
    yield _status(volume, surroundings)
    yield f"Claim:\t{storage.claim_key(volume)}"
    yield f"Reclaim Policy:\t{spec['persistentVolumeReclaimPolicy']}"
    yield f"Access Modes:\t{storage.short_modes(spec['accessModes'])}"
    yield f"VolumeMode:\t{spec['volumeMode']}"
    yield f"Capacity:\t{spec['capacity']['storage']}"
    terms = dig(spec, "nodeAffinity", "required", "nodeSelectorTerms", default=())
    yield f"Node Affinity:\t{'' if terms else NONE}"
    if terms:
        yield "  Required Terms:\t"
        yield from indent(_terms([term.get("matchExpressions", []) for term in terms]), 2)
    yield f"Message:\t{volume['status'].get('message', '')}"
    yield "Source:"
    yield from indent(_source(spec), 2)


def describe_claim(claim: Json, surroundings: Surroundings) -> Lines:
    spec, (capacity, modes) = claim["spec"], capacity_and_modes(claim)
    yield from text.identity(claim)
    yield f"StorageClass:\t{storage.class_name(claim)}"
    yield _status(claim, surroundings)
    yield f"Volume:\t{spec.get('volumeName', '')}"
    yield from text.labels_and_annotations(claim)
    yield _finalizers(claim)
    yield f"Capacity:\t{capacity}"
    yield f"Access Modes:\t{modes}"
    yield f"VolumeMode:\t{spec['volumeMode']}"
    if source := spec.get("dataSource"):
        yield "DataSource:"
        yield from text.optional("  APIGroup", source.get("apiGroup"))
        yield f"  Kind:\t{source['kind']}"
        yield f"  Name:\t{source['name']}"
    yield from text.listing("Used By", map(name_of, surroundings.pods_using(claim)))


def describe_class(storage_class: Json, surroundings: Surroundings) -> Lines:
    yield f"Name:\t{name_of(storage_class)}"
    yield f"IsDefaultClass:\t{'Yes' if storage.is_default(storage_class) else 'No'}"
    yield f"Annotations:\t{_joined(annotations_of(storage_class))}"
    yield f"Provisioner:\t{storage_class['provisioner']}"
    yield f"Parameters:\t{_joined(storage_class.get('parameters', {}))}"
    yield f"AllowVolumeExpansion:\t{storage_class.get('allowVolumeExpansion', UNSET)}"
    yield text.heading("MountOptions", storage_class.get("mountOptions"))
    yield from indent(storage_class.get("mountOptions", ()))
    yield f"ReclaimPolicy:\t{storage_class['reclaimPolicy']}"
    yield f"VolumeBindingMode:\t{storage_class['volumeBindingMode']}"
    if terms := storage_class.get("allowedTopologies"):
        yield "AllowedTopologies:\t"
        yield from indent(_terms([term.get("matchLabelExpressions", []) for term in terms]))


def _joined(values: dict[str, str]) -> str:
    return ",".join(f"{key}={value}" for key, value in sorted(values.items())) or NONE


def _finalizers(obj: Json) -> str:
    return f"Finalizers:\t{format_value(obj['metadata'].get('finalizers', []))}"


def _status(obj: Json, surroundings: Surroundings) -> str:
    if deleted := obj["metadata"].get("deletionTimestamp"):
        return f"Status:\tTerminating (lasts {age(deleted, surroundings.now_ms)})"
    return f"Status:\t{obj['status']['phase']}"


def _terms(terms: list[list[Json]]) -> Lines:
    for number, requirements in enumerate(terms):
        yield from text.listing(f"Term {number}", map(_requirement, requirements))


def _requirement(requirement: Json) -> str:
    values = f" [{', '.join(requirement['values'])}]" if requirement.get("values") else ""
    return f"{requirement['key']} {requirement.get('operator', 'In').lower()}{values}"


def _source(spec: Json) -> Lines:
    if "local" in spec:
        yield "Type:\tLocalVolume (a persistent volume backed by local storage on a node)"
        yield f"Path:\t{spec['local']['path']}"
        return
    for line in describe_source(spec):
        if line.startswith("ReadOnly:") and "csi" in spec:
            yield f"VolumeHandle:\t{spec['csi']['volumeHandle']}"
        yield line
