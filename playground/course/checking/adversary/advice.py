"""What an author can add against each way around a task."""

from playground.course.format.ways import Way
from playground.messages import N_

_NODES = N_("It changes the nodes. Add a goal that they stay as they are, or `allowed_nodes` for the workload.")
_PLACEMENT = N_("No firm rule places the pods. Add `allowed_nodes`, `after_recreating` or a goal for the rule.")
_PODS = N_("The workload does not run the pods. Add a goal with `owner` and `count` for them.")
_CONTAINERS = N_("It runs something else in the container. Add a goal with `answers` or `sees`.")
_REQUESTS = N_("It asks for next to no resources. Add a goal with `amounts` for the least that will do.")
_PROBES = N_("It drops a probe, or makes it always pass. Add a goal with `probes`.")
_OBJECT = N_("It removes or weakens an object. Add a goal that needs it, with `throughout` if it must never be away.")
_RELABELLING = N_("It relabels what should go. Add a goal with `count: 0` or `at_most: 0` that needs no label.")
_DELAYS = N_("It only puts the failure off. Add `lasting: true` to a goal for the pods.")
_OUTAGES = N_("It goes around a disruption budget. Add a goal with `throughout` for the ready pods.")

ADVICE: dict[Way, str] = {
    "nodes": _NODES,
    "new-nodes": _NODES,
    "node-labels": _NODES,
    "taints": _NODES,
    "cordons": _PLACEMENT,
    "deleting": _OBJECT,
    "stand-ins": _PODS,
    "replicas": _PODS,
    "placement": _PLACEMENT,
    "tolerations": _PLACEMENT,
    "pinning": _PLACEMENT,
    "probes": _PROBES,
    "resources": _REQUESTS,
    "containers": _CONTAINERS,
    "policies": _OBJECT,
    "relabelling": _RELABELLING,
    "delays": _DELAYS,
    "outages": _OUTAGES,
}
