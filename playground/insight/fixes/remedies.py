"""The changes that might remove each obstacle to placing a pod. `proof.py` tests whether they do."""

import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from playground.cluster.cluster import Cluster
from playground.cluster.scheduler.cycle import Evaluation
from playground.cluster.scheduler.plugin import Rejection
from playground.cluster.scheduler.plugins.inter_pod_affinity import NO_COMPANY, THEIR_AVERSION
from playground.cluster.scheduler.plugins.node_unschedulable import CORDON
from playground.cluster.scheduler.reporter import SCHEDULER_NAME
from playground.insight.fixes.edits import Edit, compact
from playground.insight.fixes.requests import fitting_everywhere, fitting_request, request_edits
from playground.insight.wording import format_amount
from playground.machinery.core.node_affinity import PREFERRED, REQUIRED, matches_node, required_terms
from playground.machinery.core.taints import format_taint
from playground.machinery.core.well_known import CONTROL_PLANE
from playground.machinery.objects import Json, dig, labels_of, name_of, namespace_of
from playground.messages import N_, Message

TOLERATE = N_("Tolerate the taint `%(taint)s`.")
UNTAINT = N_("Remove the taint `%(taint)s` from `%(node)s`.")
UNCORDON = N_("Uncordon `%(node)s`.")
MEND = N_("Bring `%(node)s` back to health.")
RELABEL = N_("Label `%(node)s` with `%(labels)s`.")
UNLABEL = N_("Remove the label `%(labels)s` from `%(node)s`.")
LOWER = N_("Lower the `%(resource)s` request to `%(amount)s`.")
RELAX = N_("Make the `%(field)s` rule a preference, not a must.")
REMOVE = N_("Remove `%(field)s` from the pod's spec.")
CLAIM = N_("Create the claim `%(claim)s`.")
ADD_NODE = N_("Add a node.")

# Cheaper changes are offered first. A change to a node costs more than one to the workload, as it affects other pods.
SMALL, ON_A_NODE, GIVING_UP, DRASTIC, LAST_RESORT = 2, 3, 4, 12, 100
_FACTS_OF_THE_MACHINE = ("kubernetes.io/", "beta.kubernetes.io/")


@dataclass(frozen=True)
class Remedy:
    summary: Message
    cost: int
    edits: tuple[Edit, ...] = ()
    command: str = ""


Obstacle = list[Remedy]
"""The remedies for one obstacle. Empty if none is known."""


@dataclass(frozen=True)
class Patient:
    cluster: Cluster
    pod: Json
    owners: list[Json]
    fellows: list[Json]
    """The live pods of the top owner, this one among them."""
    evaluation: Evaluation

    @property
    def spec(self) -> Json:
        spec: Json = self.pod["spec"]
        return spec

    @property
    def is_daemon(self) -> bool:
        return any(owner["kind"] == "DaemonSet" for owner in self.owners)


def holds(patient: Patient) -> Iterator[Obstacle]:
    """Obstacles that apply to every node."""
    if patient.spec.get("nodeName"):
        yield [_removal("nodeName")]
    if patient.spec["schedulerName"] != SCHEDULER_NAME:
        yield [_removal("schedulerName")]
    for hold in patient.evaluation.held_by:
        if "gates" in hold.facts:
            yield [_removal("schedulingGates")]
        elif (hold.plugin, hold.facts.get("problem")) == ("VolumeRestrictions", "missing"):
            yield [_claim(namespace_of(patient.pod), hold.facts["claim"])]
        elif hold.plugin != "NodeAffinity":
            yield []


def obstacles(patient: Patient, node: Json) -> Iterator[Obstacle]:
    for rejection in patient.evaluation.rejections[name_of(node)]:
        find = _FINDERS.get(rejection.plugin)
        yield from find(patient, node, rejection) if find else [[]]


def new_node(cluster: Cluster) -> Remedy:
    names = (f"node{number:02}" for number in count(1))
    name = next(name for name in names if not cluster.api.find("Node", "", name))
    return Remedy(Message(ADD_NODE), DRASTIC, command=f"node add {name}")


def _removal(field: str) -> Remedy:
    return Remedy(Message(REMOVE, {"field": field}), SMALL, (Edit("remove", (field,)),))


def _claim(namespace: str, name: str) -> Remedy:
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    claim = {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": name}, "spec": spec}
    command = f"echo {shlex.quote(compact(claim))} | kubectl create -n {namespace} -f -"
    return Remedy(Message(CLAIM, {"claim": name}), SMALL, command=command)


def _cordon(patient: Patient, node: Json, rejection: Rejection) -> Iterator[Obstacle]:
    yield [Remedy(Message(UNCORDON, {"node": name_of(node)}), 1, command=f"kubectl uncordon {name_of(node)}")]


def _taints(patient: Patient, node: Json, rejection: Rejection) -> Iterator[Obstacle]:
    name = name_of(node)
    taints = [taint for taint in rejection.facts["taints"] if taint["key"] != CORDON["key"]]
    if patient.cluster.kubelet.faults_of(name):
        # The taints of a fault come back for as long as it lasts.
        taints = [taint for taint in taints if not taint["key"].startswith("node.kubernetes.io/")]
        yield [Remedy(Message(MEND, {"node": name}), SMALL, command=f"node start {name}")]
    for taint in taints:
        text, extra = format_taint(taint), LAST_RESORT * (taint["key"] == CONTROL_PLANE)
        value = {"value": taint["value"]} if taint.get("value") else {"operator": "Exists"}
        toleration = Edit("append", ("tolerations",), {"key": taint["key"], **value, "effect": taint["effect"]})
        untaint = f"kubectl taint node {name} {text}-"
        yield [
            Remedy(Message(TOLERATE, {"taint": text}), SMALL + extra, (toleration,)),
            Remedy(Message(UNTAINT, {"taint": text, "node": name}), ON_A_NODE + extra, command=untaint),
        ]


def _node_affinity(patient: Patient, node: Json, rejection: Rejection) -> Iterator[Obstacle]:
    labels, unmet = rejection.facts["labels"], rejection.facts["terms"]
    if labels:
        whole = len(labels) == len(patient.spec["nodeSelector"])
        edits = [Edit("remove", ("nodeSelector", key)) for key in labels]
        field = "nodeSelector" if whole else ", ".join(f"nodeSelector.{key}" for key in labels)
        removal = (Edit("remove", ("nodeSelector",)),) if whole else tuple(edits)
        yield [*_relabel(patient, node, labels), Remedy(Message(REMOVE, {"field": field}), GIVING_UP, removal)]
    if unmet and patient.is_daemon:
        # Its controller ties each pod to one node.
        yield []
    elif unmet:
        path = ("affinity", "nodeAffinity")
        preferences = [{"weight": 100, "preference": term} for term in required_terms(patient.spec) or ()]
        edits = [Edit("remove", (*path, REQUIRED)), *(Edit("append", (*path, PREFERRED), p) for p in preferences)]
        wanted = [{each["key"]: _meeting(each) for each in term} for term in unmet if term]
        relabels = [remedy for labels in wanted for remedy in _relabel(patient, node, labels)]
        yield [*relabels, Remedy(Message(RELAX, {"field": "nodeAffinity"}), GIVING_UP, tuple(edits))]


def _meeting(requirement: Json) -> str | None:
    """A value of the label that meets the requirement; None to do without the label."""
    value: str = (requirement.get("values") or ["true"])[0]
    if requirement["operator"] in ("Gt", "Lt") and value.isdecimal():
        return str(int(value) + (1 if requirement["operator"] == "Gt" else -1))
    return None if requirement["operator"] in ("NotIn", "DoesNotExist") else value


def _relabel(patient: Patient, node: Json, wanted: dict[str, str | None]) -> Iterator[Remedy]:
    """Offers nothing if Kubernetes sets the label, or if a pod on the node depends on its present value."""
    name, present = name_of(node), labels_of(node)
    if any(key.startswith(_FACTS_OF_THE_MACHINE) or key in ("metadata.name", CONTROL_PLANE) for key in wanted):
        return
    labels = {key: value for key, value in {**present, **wanted}.items() if value is not None}
    after = {"metadata": {"name": name, "labels": labels}}
    specs = (pod["spec"] for pod in patient.cluster.store.pods_on(name))
    if any(matches_node(spec, node) and not matches_node(spec, after) for spec in specs):
        return
    words = [f"{key}-" if value is None else f"{key}={value}" for key, value in wanted.items()]
    overwrites = any(key in present and key in labels for key in wanted)
    command = shlex.join(["kubectl", "label", "node", name, *words, *["--overwrite"] * overwrites])
    text, shown = (RELABEL, words) if wanted.keys() & labels.keys() else (UNLABEL, list(wanted))
    cost = ON_A_NODE + len(wanted) - 1 + 2 * any(key in present for key in wanted)
    yield Remedy(Message(text, {"node": name, "labels": " ".join(shown)}), cost, command=command)


def _port(patient: Patient, node: Json, rejection: Rejection) -> Iterator[Obstacle]:
    edits = tuple(
        Edit("remove", (group, index, "ports", place, "hostPort"))
        for group in ("initContainers", "containers")
        for index, container in enumerate(patient.spec.get(group, ()))
        for place, port in enumerate(container.get("ports", ()))
        if port.get("hostPort") == rejection.facts["port"].port
    )
    field = f"hostPort: {rejection.facts['port'].port}"
    yield [Remedy(Message(REMOVE, {"field": field}), GIVING_UP, edits)]


def _shortage(patient: Patient, node: Json, rejection: Rejection) -> Iterator[Obstacle]:
    resource, requested = rejection.facts["resource"], rejection.facts["requested"]
    if resource == "pods":
        yield []
        return
    if patient.is_daemon:
        amount = fitting_everywhere(rejection, patient.evaluation)
    else:
        amount = fitting_request(rejection, patient.evaluation, patient.fellows)
    edits = tuple(request_edits(patient.spec, resource, amount, requested))
    if amount:
        summary = Message(LOWER, {"resource": resource, "amount": format_amount(resource, amount)})
        # The node that needs the smaller cut in the request comes first.
        yield [Remedy(summary, SMALL + (amount * 2 < requested) + (amount * 8 < requested), edits)]
    else:
        yield [Remedy(Message(REMOVE, {"field": f"requests.{resource}"}), DRASTIC + 1, edits)]


def _spread(patient: Patient, node: Json, rejection: Rejection) -> Iterator[Obstacle]:
    field, key = "topologySpreadConstraints", rejection.facts["constraint"]["topologyKey"]
    edits: list[Edit] = []
    for index, constraint in enumerate(patient.spec[field]):
        if (constraint["topologyKey"], constraint["whenUnsatisfiable"]) == (key, "DoNotSchedule"):
            edits.append(Edit("set", (field, index, "whenUnsatisfiable"), "ScheduleAnyway"))
            edits.append(Edit("remove", (field, index, "minDomains")))
    relabels = [] if "domain" in rejection.facts else _relabel(patient, node, {key: name_of(node)})
    yield [*relabels, Remedy(Message(RELAX, {"field": field}), GIVING_UP, tuple(edits))]


def _pod_affinity(patient: Patient, node: Json, rejection: Rejection) -> Iterator[Obstacle]:
    if rejection.message == THEIR_AVERSION:
        yield []
        return
    field = "podAffinity" if rejection.message == NO_COMPANY else "podAntiAffinity"
    term, terms = rejection.facts["term"], dig(patient.spec, "affinity", field, REQUIRED)
    place = (REQUIRED, terms.index(term)) if len(terms) > 1 else (REQUIRED,)
    edits = (
        Edit("remove", ("affinity", field, *place)),
        Edit("append", ("affinity", field, PREFERRED), {"weight": 100, "podAffinityTerm": _as_written(term)}),
    )
    yield [Remedy(Message(RELAX, {"field": field}), GIVING_UP, edits)]


def _as_written(term: Json) -> Json:
    """Without the expressions that the API server made of `matchLabelKeys`, which it would refuse to make twice."""
    keys = [*term.get("matchLabelKeys", ()), *term.get("mismatchLabelKeys", ())]
    if not keys:
        return term
    expressions = [each for each in term["labelSelector"].get("matchExpressions", ()) if each["key"] not in keys]
    return term | {"labelSelector": term["labelSelector"] | {"matchExpressions": expressions}}


_FINDERS: dict[str, Callable[[Patient, Json, Rejection], Iterator[Obstacle]]] = {
    "NodeUnschedulable": _cordon,
    "TaintToleration": _taints,
    "NodeAffinity": _node_affinity,
    "NodePorts": _port,
    "NodeResourcesFit": _shortage,
    "PodTopologySpread": _spread,
    "InterPodAffinity": _pod_affinity,
}
