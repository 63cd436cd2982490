"""The static pods that a kubelet finds in its folder of manifests."""

import hashlib
import json
from functools import lru_cache
from typing import NamedTuple

from playground.cluster.apiserver import bodies
from playground.cluster.kinds import BUILT_IN
from playground.cluster.node.machines.machine import Machine
from playground.limits import Limits
from playground.machinery.core.pod_spec import all_containers
from playground.machinery.core.well_known import MIRROR_ANNOTATION
from playground.machinery.decoding import normalize
from playground.machinery.errors import StatusError
from playground.machinery.go.golang import marshal, quote
from playground.machinery.manifests.yaml import ManifestSyntaxError, load_value
from playground.machinery.metadata import validate_metadata
from playground.machinery.objects import Json, annotations_of, clone, key_of

HASH_ANNOTATION = "kubernetes.io/config.hash"
MOST_MANIFESTS = 50
_VOLUMES_FROM_API = {
    "configMap": "configmaps",
    "secret": "secrets",
    "persistentVolumeClaim": "persistentvolumeclaims",
    "ephemeral": "persistentvolumeclaims",
    "csi": "csidrivers",
}


class Manifests(NamedTuple):
    pods: dict[str, Json]
    """By the keys of their mirror pods. They are shared, and must not be changed."""
    paths: dict[str, str]
    """By the same keys."""
    complaints: list[str]
    """For the journal."""


def read_manifests(machine: Machine) -> Manifests:
    """Any file counts whose name does not begin with a dot, so a backup beside a manifest does too."""
    files, folder = machine.files, machine.kubelet_settings.static_pod_path
    last = machine.last_manifests
    if not last or last[0] is not files or last[1] != folder:
        last = machine.last_manifests = files, folder, _read(machine, folder)
    manifests: Manifests = last[2]
    return manifests


def _read(machine: Machine, folder: str) -> Manifests:
    found = Manifests({}, {}, [])
    if not folder:
        return found
    if not (entry := machine.entry(folder)):
        found.complaints.append(
            f'E file_linux.go:61] "Unable to read config path" err="path does not exist, ignoring" path={quote(folder)}'
        )
        return found
    names = [name for name in machine.list_dir(folder) if not name.startswith(".")]
    paths = [f"{folder.rstrip('/')}/{name}" for name in names] if entry.file_type == "directory" else [folder]
    for number, path in enumerate(paths):
        if (content := machine.read(path)) is None:
            found.complaints.append(
                f'E file.go:182] "Provided manifest path is a directory, not recursing into manifest path" '
                f"path={quote(path)}"
            )
            continue
        too_many = f"exceeded the playground's limit of {MOST_MANIFESTS} manifests on one machine"
        pod = _static_pod(content, path, machine.name, machine.machines.limits) if number < MOST_MANIFESTS else too_many
        if isinstance(pod, str):
            found.complaints.append(
                f'E file.go:187] "Could not process manifest file" err={quote(pod)} path={quote(path)}'
            )
        else:
            # The kubelet keeps its pods by name, so the last file wins.
            found.pods[key_of(pod)], found.paths[key_of(pod)] = pod, path
    return found


def hash_of(pod: Json) -> str:
    """Empty unless it is a static pod or its mirror."""
    return annotations_of(pod).get(MIRROR_ANNOTATION, "")


@lru_cache(maxsize=128)
def _static_pod(content: bytes, path: str, node_name: str, limits: Limits) -> Json | str:
    """The pod, or what is wrong with it."""
    kind = BUILT_IN.get("Pod")
    try:
        body = load_value(content.decode("utf-8-sig", errors="replace"), limits)
        if not isinstance(body, dict) or not body.get("kind") or not body.get("apiVersion"):
            raise ManifestSyntaxError(f"Object 'Kind' is missing in '{marshal(body)}'")
        if body["kind"] != "Pod" and BUILT_IN.find(str(body["apiVersion"]), str(body["kind"])):
            raise ManifestSyntaxError(f"invalid pod: a {body['kind']}")
        pod = normalize(kind.schema, bodies.read_body(BUILT_IN, kind, body, "Ignore", print))
    except (ManifestSyntaxError, StatusError) as error:
        problem = str(error).partition("cannot be handled as a Pod: ")[2] or error
        return f"{path}: couldn't parse as pod({problem}), please check config file"
    kind.strategy.set_defaults(pod)
    metadata, spec = pod["metadata"], pod["spec"]
    if not metadata.get("name"):
        return "invalid pod: name is needed for the pod"
    name, namespace = f"{metadata['name']}-{node_name}", metadata.get("namespace") or "default"
    labels, annotations = metadata.get("labels", {}), metadata.get("annotations", {})
    spec |= {
        "nodeName": node_name,
        "tolerations": [*spec.get("tolerations", ()), {"effect": "NoExecute", "operator": "Exists"}],
    }
    identity = json.dumps([name, namespace, labels, annotations, spec], sort_keys=True)
    digest = hashlib.blake2b(identity.encode(), digest_size=16).hexdigest()
    marks = {HASH_ANNOTATION: digest, MIRROR_ANNOTATION: digest, "kubernetes.io/config.source": "file"}
    pod["metadata"] = {"name": name, "namespace": namespace, "annotations": annotations | marks}
    pod["metadata"] |= {"labels": labels} if labels else {}
    kind.strategy.prepare_for_create(pod)
    if errors := [*validate_metadata(pod["metadata"], kind.strategy.name_errors), *kind.strategy.validate(clone(pod))]:
        return f"invalid pod: [{' '.join(map(str, errors))}]"
    if resource := _needed_from_api(spec):
        return f"static pods may not reference {resource}"
    return pod


def _needed_from_api(spec: Json) -> str:
    if spec.get("serviceAccountName"):
        return "serviceaccounts"
    if spec.get("imagePullSecrets"):
        return "secrets"
    sources = [*spec.get("volumes", ())]
    sources += [source for volume in sources for source in volume.get("projected", {}).get("sources", ())]
    for container in all_containers(spec):
        sources += [*container.get("envFrom", ()), *(it.get("valueFrom", {}) for it in container.get("env", ()))]
    fields = (field.removesuffix("Ref").removesuffix("Key") for source in sources for field in source)
    return next(filter(None, map(_VOLUMES_FROM_API.get, fields)), "")
