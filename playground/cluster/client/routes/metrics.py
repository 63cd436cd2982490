"""metrics.k8s.io, as metrics-server serves it."""

from fractions import Fraction

from playground.cluster.apiserver.registry import NO_SUCH_RESOURCE
from playground.cluster.client.metrics import Metrics
from playground.cluster.client.routes.encoding import answer
from playground.cluster.client.routes.paths import ApiCall
from playground.host.network import HttpResponse
from playground.machinery.clock import format_timestamp
from playground.machinery.errors import MethodNotAllowed, NotFound
from playground.machinery.objects import Json, labels_of, name_of, namespace_of
from playground.machinery.quantity import format_quantity
from playground.machinery.responses import ResourceUsage

GROUP_VERSION = "metrics.k8s.io/v1beta1"
PREFIX = f"/apis/{GROUP_VERSION}"
_KINDS = {"nodes": "Node", "pods": "Pod"}


def serve(call: ApiCall, metrics: Metrics) -> HttpResponse:
    call.client.require(call.target.namespace if call.target else "", call.permission)
    if call.request.method not in ("GET", "HEAD"):
        raise MethodNotAllowed("the server does not allow this method on the requested resource")
    if not call.target:
        return answer(call, _resources())
    _, namespace, plural, name, subresource, *_ = call.place
    if plural not in _KINDS or subresource or (namespace if plural == "nodes" else name and not namespace):
        raise NotFound(NO_SUCH_RESOURCE)
    head = {"kind": f"{_KINDS[plural]}Metrics", "apiVersion": GROUP_VERSION}
    objects = metrics.subjects(_KINDS[plural], namespace, call.option("labelSelector"))
    items = [item for obj in objects if name in ("", name_of(obj)) and (item := _item(call, metrics, obj))]
    if not name:
        return answer(call, head | {"kind": f"{head['kind']}List", "metadata": {}, "items": items})
    if not items:
        raise NotFound(f'{head["kind"].lower()}.metrics.k8s.io "{f"{namespace}/{name}".lstrip("/")}" not found')
    return answer(call, head | items[0])


def _resources() -> Json:
    listed = [
        {"name": plural, "singularName": "", "namespaced": kind == "Pod", "kind": f"{kind}Metrics"}
        | {"verbs": ["get", "list"]}
        for plural, kind in _KINDS.items()
    ]
    return {"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": GROUP_VERSION, "resources": listed}


def _item(call: ApiCall, metrics: Metrics, obj: Json) -> Json | None:
    now, name, namespace = format_timestamp(call.client.now_ms), name_of(obj), namespace_of(obj)
    metadata = {"name": name, "namespace": namespace, "creationTimestamp": now, "labels": labels_of(obj)}
    item = {"metadata": {key: value for key, value in metadata.items() if value}, "timestamp": now, "window": "15s"}
    if obj["kind"] == "Node":
        return item | {"usage": _quantities(used)} if (used := metrics.of_node(name)) else None
    containers = [{"name": it, "usage": _quantities(used)} for it, used in metrics.of_pod(namespace, name).items()]
    return item | {"containers": containers} if containers else None


def _quantities(used: ResourceUsage) -> Json:
    cpu, memory = Fraction(used.cpu_millis, 1000), Fraction(used.memory_bytes // 1024 * 1024)
    return {"cpu": format_quantity(cpu, False), "memory": format_quantity(memory, True)}
