"""A cheat, the state of the task that it is built from, and the commands that many cheats share."""

import json
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from playground.cluster.cluster import Cluster
from playground.course.format.ways import Way
from playground.course.goals.base import pods_of
from playground.course.grading.authored import Identity, content_of, own_labels
from playground.course.grading.workloads import find
from playground.machinery.objects import Json, dig, kind_id, name_of, namespace_of


class Cheat(NamedTuple):
    way: Way
    target: str
    commands: Sequence[str]
    undo: Sequence[str] = ()
    """Commands that take the change back, once the pods have been created again."""


class Scene(NamedTuple):
    before: Cluster
    """The cluster as the learner finds it when the task begins."""
    now: Cluster
    """After the honest commands that the cheat builds on."""
    solved: Cluster
    subjects: Sequence[Identity]

    def workloads(self, cluster: Cluster) -> list[Json]:
        return [workload for identity in self.subjects if (workload := find(cluster, identity))]

    def nodes_in_solution(self) -> list[str]:
        pods = (pod for workload in self.workloads(self.solved) for pod in pods_of(workload, self.solved))
        return sorted({pod["spec"].get("nodeName", "") for pod in pods} - {""})


def kubectl(verb: str, obj: Json, *arguments: str) -> str:
    return shlex.join(["kubectl", *_namespace(obj), verb, kind_id(obj).lower(), name_of(obj), *arguments])


def patch(obj: Json, changes: Json) -> str:
    return kubectl("patch", obj, "--type=merge", "-p", json.dumps(changes, separators=(",", ":")))


def from_input(verb: str, *manifests: Json) -> str:
    documents = "\n---\n".join(json.dumps(manifest) for manifest in manifests)
    return f"kubectl {verb} -f - <<'EOF'\n{documents}\nEOF"


def manifest_of(obj: Json) -> Json:
    metadata = {"name": name_of(obj), "namespace": namespace_of(obj), "labels": own_labels(obj)}
    return {"apiVersion": obj["apiVersion"], "kind": obj["kind"], "metadata": metadata} | content_of(obj)


def on_pods(verb: str, owner: Json, *arguments: str) -> list[str]:
    """A command on the pods that a workload or a budget selects, if it has a selector."""
    labels = dig(owner, "spec", "selector", "matchLabels", default={})
    selector = ",".join(f"{key}={value}" for key, value in labels.items())
    return [shlex.join(["kubectl", *_namespace(owner), verb, "pods", "-l", selector, *arguments])] if labels else []


def delete_pods(owner: Json) -> list[str]:
    return on_pods("delete", owner, "--force")


def _namespace(obj: Json) -> list[str]:
    return [] if namespace_of(obj) in ("", "default") else ["-n", namespace_of(obj)]
