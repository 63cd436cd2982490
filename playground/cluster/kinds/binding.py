from dataclasses import replace

from playground.cluster.apiserver.request import Request
from playground.cluster.apiserver.server import ApiServer
from playground.cluster.apiserver.unstored import Unstored
from playground.machinery import field
from playground.machinery.errors import Conflict, StatusError, aggregate
from playground.machinery.objects import Json, namespace_of


class Binding(Unstored):
    """Puts a pod on a node, as a scheduler does."""

    def answer(self, api: ApiServer, request: Request, obj: Json) -> Json:
        target, name = obj["target"], obj["metadata"].get("name", "")
        errors = [*field.one_of("target.kind", target.get("kind"), ("Node", "<empty>"))]
        if errors := errors + ([] if target.get("name") else [field.required("target.name")]):
            raise StatusError(aggregate(map(str, errors)))
        pod = api.get("Pod", namespace_of(obj), name)
        if assigned := pod["spec"].get("nodeName"):
            why = f'pod {name} is already assigned to node "{assigned}"'
            raise Conflict.of(replace(self.resource, plural="pods/binding"), name, why)
        api.bind(request, pod, target["name"])
        return {"apiVersion": "v1", "code": 201, "kind": "Status", "metadata": {}, "status": "Success"}
