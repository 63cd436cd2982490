"""What the server warns of in a pod or a template that it accepts."""

from collections import defaultdict
from collections.abc import Iterator

from playground.cluster.kinds.podspec.defaults import POD_AFFINITIES
from playground.machinery.core.node_affinity import PREFERRED, REQUIRED
from playground.machinery.field import items
from playground.machinery.go.golang import quote
from playground.machinery.names import label_value_errors
from playground.machinery.objects import Json, annotations_of, dig
from playground.machinery.quantity import milli

_DEPRECATED_NODE_LABELS = {
    "beta.kubernetes.io/arch": 'deprecated since v1.14; use "kubernetes.io/arch" instead',
    "beta.kubernetes.io/os": 'deprecated since v1.14; use "kubernetes.io/os" instead',
    "beta.kubernetes.io/instance-type": 'deprecated since v1.17; use "node.kubernetes.io/instance-type" instead',
    "failure-domain.beta.kubernetes.io/region": 'deprecated since v1.17; use "topology.kubernetes.io/region" instead',
    "failure-domain.beta.kubernetes.io/zone": 'deprecated since v1.17; use "topology.kubernetes.io/zone" instead',
    "node-role.kubernetes.io/master": 'use "node-role.kubernetes.io/control-plane" instead',
}
_DEPRECATED_VOLUMES = {
    "gitRepo": "deprecated in v1.11, and disabled by default in v1.33+",
    "photonPersistentDisk": "deprecated in v1.11, non-functional in v1.16+",
    "scaleIO": "deprecated in v1.16, non-functional in v1.22+",
    "flocker": "deprecated in v1.22, non-functional in v1.25+",
    "storageOS": "deprecated in v1.22, non-functional in v1.25+",
    "quobyte": "deprecated in v1.22, non-functional in v1.25+",
    "glusterfs": "deprecated in v1.25, non-functional in v1.26+",
    "cephfs": "deprecated in v1.28, non-functional in v1.31+",
    "rbd": "deprecated in v1.28, non-functional in v1.31+",
}
_DEPRECATED_ANNOTATIONS = {
    "scheduler.alpha.kubernetes.io/critical-pod": 'non-functional in v1.16+; use the "priorityClassName" field instead',
    "seccomp.security.alpha.kubernetes.io/pod": 'non-functional in v1.27+; use the "seccompProfile" field instead',
}
_APPARMOR_ANNOTATION = "container.apparmor.security.beta.kubernetes.io/"


def pod_warnings(pod: Json, prefix: str) -> Iterator[str]:
    spec, path = pod["spec"], f"{prefix}spec"
    containers = [*items(spec, "initContainers", path), *items(spec, "containers", path)]
    yield from _node_label_warnings(spec, path)
    for key in annotations_of(pod):
        if key in _DEPRECATED_ANNOTATIONS:
            yield f"{prefix}metadata.annotations[{key}]: {_DEPRECATED_ANNOTATIONS[key]}"
        elif key.startswith(_APPARMOR_ANNOTATION):
            why = 'deprecated since v1.30; use the "appArmorProfile" field instead'
            yield f"{prefix}metadata.annotations[{key}]: {why}"
    for volume, at in items(spec, "volumes", path):
        yield from (
            f"{at}.{key}: {why}" for key, why in _DEPRECATED_VOLUMES.items() if key.lower() in map(str.lower, volume)
        )
    for key, name in (("hostAliases", "ip"), ("imagePullSecrets", "name")):
        seen = set()
        for item, at in items(spec, key, path):
            if not (value := item.get(name, "")):
                yield f'{at}.{name}: invalid empty {name} ""'
            if value in seen:
                yield f"{at}.{name}: duplicate {name} {quote(value)}"
            seen.add(value)
    for container, at in containers:
        yield from _container_warnings(container, at)
    yield from _port_warnings(containers)
    if "resourceClaims" in spec:
        yield f"{path}.resourceClaims: dynamic resource allocation is not simulated here"
    if spec["terminationGracePeriodSeconds"] < 0:
        why = "must be >= 0; negative values are invalid and will be treated as 1"
        yield f"{path}.terminationGracePeriodSeconds: {why}"
    yield from _pod_affinity_warnings(spec.get("affinity", {}), f"{path}.affinity")


def fractional_bytes(path: str, size: str | None) -> Iterator[str]:
    if size and milli(size) % 1000:
        yield f'{path}: fractional byte value "{size}" is invalid, must be an integer'


def _node_label_warnings(spec: Json, path: str) -> Iterator[str]:
    for key in spec.get("nodeSelector", ()):
        if key in _DEPRECATED_NODE_LABELS:
            yield f"{path}.nodeSelector[{key}]: {_DEPRECATED_NODE_LABELS[key]}"
    affinity, at = dig(spec, "affinity", "nodeAffinity", default={}), f"{path}.affinity.nodeAffinity"
    terms = list(items(affinity.get(REQUIRED, {}), "nodeSelectorTerms", f"{at}.{REQUIRED}"))
    terms += [(each["preference"], f"{place}.preference") for each, place in items(affinity, PREFERRED, at)]
    for term, term_at in terms:
        for requirement, at in items(term, "matchExpressions", term_at):
            yield from _deprecated_key(requirement["key"], f"{at}.key")
            for value, value_at in items(requirement, "values", at):
                yield from (f"{value_at}: {value} is invalid, {error}" for error in label_value_errors(value))
    for constraint, at in items(spec, "topologySpreadConstraints", path):
        yield from _deprecated_key(constraint["topologyKey"], f"{at}.topologyKey")
        yield from _null_selector(constraint, at)


def _deprecated_key(key: str, path: str) -> Iterator[str]:
    if key in _DEPRECATED_NODE_LABELS:
        yield f"{path}: {key} is {_DEPRECATED_NODE_LABELS[key]}"


def _null_selector(term: Json, path: str) -> Iterator[str]:
    if "labelSelector" not in term:
        yield f"{path}.labelSelector: a null labelSelector results in matching no pod"


def _container_warnings(container: Json, path: str) -> Iterator[str]:
    for name in ("memory", "ephemeral-storage"):
        for key in ("limits", "requests"):
            yield from fractional_bytes(f"{path}.resources.{key}[{name}]", dig(container, "resources", key, name))
    defined = set()
    for variable, at in items(container, "env", path):
        name, value = variable["name"], variable.get("value", "")
        builds_on_previous = f"$({name})" in value and value != f"$({name})"
        if name in defined and not builds_on_previous:
            yield f"{at}: hides previous definition of {quote(name)}, which may be dropped when using apply"
        defined.add(name)


def _port_warnings(containers: list[tuple[Json, str]]) -> Iterator[str]:
    earlier: dict[tuple[int, str], list[tuple[Json, str]]] = defaultdict(list)
    names: dict[str, str] = {}
    for container, path in containers:
        for port, at in items(container, "ports", path):
            if "hostIP" in port and "hostPort" not in port:
                yield f"{at}: hostIP set without hostPort: {_format_port(port)}"
            others = earlier[port["containerPort"], port["protocol"]]
            for other, other_at in others[:10]:
                if all(port.get(key) == other.get(key) for key in ("hostIP", "hostPort")):
                    yield f"{at}: duplicate port definition with {other_at}"
                elif "hostPort" not in port or "hostPort" not in other:
                    yield f"{at}: overlapping port definition with {other_at}"
                elif port["hostPort"] == other["hostPort"] and ("hostIP" in port) != ("hostIP" in other):
                    yield f"{at}: dangerously ambiguous port definition with {other_at}"
            others.append((port, at))
            if "name" in port and (first := names.setdefault(port["name"], at)) != at:
                yield (
                    f"{at}: duplicate port name {quote(port['name'])} with {first}, "
                    f"services and probes that select ports by name will use {first}"
                )


def _format_port(port: Json) -> str:
    return (
        f"{{Name:{port.get('name', '')} HostPort:0 ContainerPort:{port['containerPort']} "
        f"Protocol:{port['protocol']} HostIP:{port['hostIP']}}}"
    )


def _pod_affinity_warnings(affinity: Json, path: str) -> Iterator[str]:
    for key in POD_AFFINITIES:
        for term, at in items(affinity.get(key, {}), REQUIRED, f"{path}.{key}"):
            yield from _null_selector(term, at)
        for weighted, at in items(affinity.get(key, {}), PREFERRED, f"{path}.{key}"):
            yield from _null_selector(weighted["podAffinityTerm"], f"{at}.podAffinityTerm")
