"""Who wrote what no record was kept of: the objects that the cluster's own components made, and every status."""

from playground.cluster.apiserver.managed_fields.field_sets import FieldSet
from playground.cluster.apiserver.request import Request
from playground.machinery.core.conditions import conditions_of
from playground.machinery.objects import Json, kind_id, owner_references

_CONTROLLERS, _API_SERVER, _KUBELET = "kube-controller-manager", "kube-apiserver", "kubelet"
COMPONENTS = (_CONTROLLERS, _API_SERVER, _KUBELET, "kube-scheduler")
_MADE_BY_API_SERVER = (
    "APIService", "ClusterRole", "ClusterRoleBinding", "IPAddress", "Namespace", "PriorityClass", "Role",
    "RoleBinding", "Service", "ServiceCIDR",
)  # fmt: skip
_STATUS_WRITERS = {
    "APIService": _API_SERVER,
    "CustomResourceDefinition": _API_SERVER,
    "Node": _KUBELET,
    "Pod": _KUBELET,
}
_ADMITTED_INTO_PODS = ("nodeName", "preemptionPolicy", "priority")
_INITIAL_STATUS = {"Pending": {"f:phase", "f:qosClass"}, "Active": {"f:phase"}, "Running": {"f:qosClass"}}


def manager_of(request: Request) -> str:
    if request.user:
        return request.field_manager if request.named_manager is None else request.named_manager
    if "scheduler" in request.field_manager:
        return "kube-scheduler"
    return request.field_manager if request.field_manager in COMPONENTS else _CONTROLLERS


def creator_of(obj: Json) -> str:
    if kind_id(obj) in ("Node", "CSINode") or any(owner["kind"] == "Node" for owner in owner_references(obj)):
        return _KUBELET
    return _API_SERVER if kind_id(obj) in _MADE_BY_API_SERVER else _CONTROLLERS


def as_created(obj: Json) -> Json:
    """A controller's object without what admission and the scheduler have added."""
    if kind_id(obj) != "Pod":
        return obj
    spec = _without_token({key: value for key, value in obj["spec"].items() if key not in _ADMITTED_INTO_PODS})
    for key in spec.keys() & {"containers", "initContainers"}:
        spec[key] = [_without_token(container) for container in spec[key]]
    if spec.get("serviceAccountName") == "default":
        del spec["serviceAccountName"], spec["serviceAccount"]
    if all(each.get("tolerationSeconds") == 300 for each in spec.get("tolerations", ())):
        spec.pop("tolerations", None)
    return obj | {"spec": spec}


def status_writer(obj: Json, fields: FieldSet) -> tuple[str, FieldSet]:
    """Its name, and those of the status's fields that it wrote: the server sets the first ones itself."""
    kind, status = kind_id(obj), obj.get("status") or {}
    name = _STATUS_WRITERS.get(kind, _CONTROLLERS)
    initial = _INITIAL_STATUS.get(status.get("phase", ""), {"f:qosClass"}) if "." not in kind else set()
    if kind == "CustomResourceDefinition":
        initial = {"f:storedVersions"}
    fields = {path for path in fields if path[1:] and path[1] not in initial}
    if kind == "Pod" and "nodeName" not in obj["spec"]:
        return "kube-scheduler", fields
    return name, {path for path in fields if kind != "Pod" or not _is_from_binding(path)}


def status_time(obj: Json) -> str:
    conditions = [each for each in conditions_of(obj) if isinstance(each, dict)]
    times = (each.get(key) for each in conditions for key in ("lastTransitionTime", "lastUpdateTime"))
    return str(max([obj["metadata"]["creationTimestamp"], *(time for time in times if isinstance(time, str))]))


def _is_from_binding(path: tuple[str, ...]) -> bool:
    is_scheduled = path[2:3] == ('k:{"type":"PodScheduled"}',) and path[-1] != "f:observedGeneration"
    return is_scheduled or path == ("f:status", "f:conditions")


def _without_token(holder: Json) -> Json:
    result = dict(holder)
    for key in holder.keys() & {"volumes", "volumeMounts"}:
        if kept := [each for each in result.pop(key) if not each["name"].startswith("kube-api-access-")]:
            result[key] = kept
    return result
