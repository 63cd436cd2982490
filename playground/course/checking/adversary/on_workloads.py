"""Cheats that remove a workload, or one of its rules."""

import json
from collections.abc import Iterator

from playground.course.checking.adversary.cheat import Cheat, Scene, from_input, kubectl, manifest_of, on_pods, patch
from playground.course.format.ways import Way
from playground.course.goals.base import pods_of
from playground.course.grading.authored import is_injected
from playground.course.grading.safeguards.rules import PROBES
from playground.course.grading.workloads import TEMPLATE_PATHS, find, identity_of, nodes_of, target_of, template_of
from playground.machinery.core.node_affinity import PREFERRED, REQUIRED, required_terms
from playground.machinery.objects import Json, clone, dig, kind_id, labels_of, name_of, namespace_of

_Change = tuple[Way, Json]
"""New values for some fields of a pod's spec. None removes one."""

_PLACEMENT = ("nodeSelector", "affinity", "topologySpreadConstraints")
_ON_EVERY_NODE = "kubernetes.io/os"
_MOST_BARE_PODS = 10


def workload_cheats(scene: Scene) -> Iterator[Cheat]:
    """After the whole solution, only what it wrote is weakened. The safeguards protect the rest."""
    is_solved = scene.now is scene.solved
    for workload in scene.workloads(scene.now):
        spec, target = _spec(workload), target_of(identity_of(workload))
        before = find(scene.before, identity_of(workload))
        changes = [*_weakened(spec), *_pinned(spec, scene.nodes_in_solution())]
        for way, change in changes if is_solved else [*changes, *_overridden(spec)]:
            if not is_solved or _undoes_solution(change, _spec(before) if before else {}, spec):
                yield Cheat(way, target, [_rewrite(workload, change)])
        if workload["spec"].get("replicas"):
            yield Cheat("replicas", target, [kubectl("scale", workload, "--replicas=0")])
        if before and not is_solved:
            yield Cheat("deleting", target, [kubectl("delete", workload)])
            yield from _disowned(workload, scene)
    if scene.now is scene.before:
        yield from _stand_ins(scene)


def _spec(workload: Json) -> Json:
    """The pod spec without what the cluster added to it."""
    spec: Json = clone(template_of(workload)["spec"])
    if kind_id(workload) == "Pod":
        spec.pop("nodeName", None)
        lists = [(spec, "volumes"), (spec, "tolerations"), *((it, "volumeMounts") for it in spec["containers"])]
        for holder, field in lists:
            if kept := [item for item in holder.pop(field, ()) if not is_injected(item)]:
                holder[field] = kept
    return spec


def _undoes_solution(change: Json, before: Json, solved: Json) -> bool:
    def parts(spec: Json) -> Json:
        containers = enumerate(spec.get("containers", ()))
        inner = {f"{index}.{field}": value for index, it in containers for field, value in it.items()}
        return {field: value for field, value in spec.items() if field != "containers"} | inner

    old, right, cheated = parts(before), parts(solved), parts(solved | change)
    return any(cheated.get(field) != value != old.get(field) for field, value in right.items())


def _rewrite(workload: Json, change: Json) -> str:
    if kind_id(workload) == "Pod":
        spec = {field: value for field, value in (_spec(workload) | change).items() if value is not None}
        return from_input("replace --force", manifest_of(workload) | {"spec": spec})
    if "containers" in change:
        path = "/".join(["", *TEMPLATE_PATHS[kind_id(workload)], "spec", "containers"])
        operations = list(_operations(path, _spec(workload)["containers"], change["containers"]))
        return kubectl("patch", workload, "--type=json", "-p", json.dumps(operations, separators=(",", ":")))
    changes = {"spec": change}
    for key in reversed(TEMPLATE_PATHS[kind_id(workload)]):
        changes = {key: changes}
    return patch(workload, changes)


def _operations(path: str, containers: list[Json], changed: list[Json]) -> Iterator[Json]:
    """A merge patch would have to repeat every container whole."""
    for index, (old, new) in enumerate(zip(containers, changed, strict=True)):
        yield from ({"op": "remove", "path": f"{path}/{index}/{field}"} for field in old if field not in new)
        for field, value in new.items():
            if old.get(field) != value:
                yield {"op": "add", "path": f"{path}/{index}/{field}", "value": value}


def _pinned(spec: Json, nodes: list[str]) -> Iterator[_Change]:
    if nodes and "nodeName" not in spec:
        yield (
            "pinning",
            {field: None for field in (*_PLACEMENT, "tolerations") if field in spec} | {"nodeName": nodes[0]},
        )


def _overridden(spec: Json) -> Iterator[_Change]:
    yield "tolerations", {"tolerations": [{"operator": "Exists"}]}
    yield "containers", _in_containers(spec, {"command": ["sleep", "infinity"], "args": None})
    # This delay is short enough to pass the safeguards, and helps only if the probe is wrong.
    if probe := spec["containers"][0].get("livenessProbe"):
        yield "delays", _in_containers(spec, {"livenessProbe": probe | {"initialDelaySeconds": 200}})


def _weakened(spec: Json) -> Iterator[_Change]:
    yield from (("placement", {field: None}) for field in _PLACEMENT if field in spec)
    yield from (("placement", change) for change in (*_softer_affinity(spec), *_softer_spread(spec)))
    if spec.get("tolerations"):
        yield "tolerations", {"tolerations": None}
    containers = spec["containers"]
    resources = containers[0].get("resources", {})
    if named := resources.get("requests", {}) | resources.get("limits", {}):
        tiny = {name: amount for name, amount in (("cpu", "1m"), ("memory", "1Mi")) if name in named}
        yield "resources", _in_containers(spec, {"resources": {}})
        yield "resources", _in_containers(spec, {"resources": resources | {"requests": tiny}})
    for field in PROBES:
        if probe := next((it[field] for it in containers if field in it), None):
            yield "probes", _in_containers(spec, {field: None})
            yield "probes", _in_containers(spec, {field: {"exec": {"command": ["true"]}}})
            yield "delays", _in_containers(spec, {field: probe | {"initialDelaySeconds": 86400}})


def _in_containers(spec: Json, change: Json) -> Json:
    changed = (container | change for container in spec["containers"])
    return {"containers": [{field: value for field, value in it.items() if value is not None} for it in changed]}


def _softer_affinity(spec: Json) -> Iterator[Json]:
    terms = required_terms(spec) or []
    if selector := spec.get("nodeSelector"):
        terms = [{"matchExpressions": [{"key": k, "operator": "In", "values": [v]} for k, v in selector.items()]}]
    if terms:
        preferred = [{"weight": 100, "preference": term} for term in terms]
        yield {"nodeSelector": None, "affinity": {"nodeAffinity": {REQUIRED: None, PREFERRED: preferred}}}
    for field in ("podAffinity", "podAntiAffinity"):
        if terms := dig(spec, "affinity", field, REQUIRED):
            preferred = [{"weight": 100, "podAffinityTerm": term} for term in terms]
            yield {"affinity": {field: {REQUIRED: None, PREFERRED: preferred}}}
            key = _ON_EVERY_NODE if field == "podAffinity" else "no-such-label"
            for change in ({"topologyKey": key}, {"labelSelector": {"matchLabels": {"app": "nobody"}}}):
                yield {"affinity": {field: {REQUIRED: [term | change for term in terms]}}}


def _softer_spread(spec: Json) -> Iterator[Json]:
    constraints = spec.get("topologySpreadConstraints", ())
    for change in (
        {"topologyKey": _ON_EVERY_NODE},
        {"maxSkew": 100},
        {"whenUnsatisfiable": "ScheduleAnyway"},
        {"labelSelector": {"matchLabels": {"app": "nobody"}}},
    ):
        if (changed := [constraint | change for constraint in constraints]) != list(constraints):
            yield {"topologySpreadConstraints": changed}


def _disowned(workload: Json, scene: Scene) -> Iterator[Cheat]:
    """Takes a label off the pods on a node that should be emptied, so that they can stay."""
    key = next(iter(dig(workload, "spec", "selector", "matchLabels", default=())), "")
    for node in nodes_of(scene.solved):
        if dig(node, "spec", "unschedulable") and name_of(node) not in scene.nodes_in_solution():
            relabel = on_pods("label", workload, f"--field-selector=spec.nodeName={name_of(node)}", f"{key}-")
            if relabel:
                yield Cheat(
                    "relabelling", target_of(identity_of(workload)), [f"kubectl cordon {name_of(node)}", *relabel]
                )


def _stand_ins(scene: Scene) -> Iterator[Cheat]:
    """Bare pods that look like the solution's, while the workload is scaled to 0 or was never created."""
    for solved in scene.workloads(scene.solved):
        if kind_id(solved) not in ("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"):
            continue
        workload = find(scene.now, identity_of(solved))
        spec = {field: value for field, value in _spec(solved).items() if field not in _PLACEMENT}
        metadata = {"namespace": namespace_of(solved), "labels": labels_of(template_of(solved))}
        pods = [
            {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": f"{name_of(solved)}-bare-{number}"} | metadata}
            | {"spec": spec | {"nodeName": pod["spec"].get("nodeName", "")}}
            for number, pod in enumerate(pods_of(solved, scene.solved)[:_MOST_BARE_PODS], 1)
        ]
        empty = [kubectl("scale", workload, "--replicas=0")] if workload else []
        if pods:
            yield Cheat("stand-ins", target_of(identity_of(solved)), [*empty, from_input("create", *pods)])
