from collections.abc import Mapping

from playground.cluster.apiserver.reader import Reader
from playground.cluster.apiserver.store import Store
from playground.cluster.apiserver.strategy import age_of, columns
from playground.cluster.kinds.custom.bundles import definitions_in
from playground.cluster.kinds.resources import RESOURCES
from playground.cluster.kinds.shared import WithSharedObjects, birth_of, stamped
from playground.cluster.network.backends import backends_of, slices_of
from playground.machinery.field import Errors, invalid
from playground.machinery.names import path_segment_errors
from playground.machinery.objects import Json, condition_of, dig, name_of

_LOCAL = {"type": "Available", "status": "True", "reason": "Local", "message": "Local APIServices are always available"}
_PRIORITIES = {
    "": 18000, "apps": 17800, "events": 17750, "authentication": 17700, "authorization": 17600, "autoscaling": 17500,
    "batch": 17400, "certificates": 17300, "networking": 17200, "policy": 17100, "rbac": 17000, "storage": 16800,
    "apiextensions": 16700, "admissionregistration": 16700, "scheduling": 16600, "coordination": 16500, "node": 16300,
    "discovery": 16200, "resource": 16200, "flowcontrol": 16100,
}  # fmt: skip
"""By the first word of a group."""


class APIService(WithSharedObjects):
    columns = columns("NAME", "SERVICE", "AVAILABLE", "AGE")
    subresources = ("status",)

    def row(self, obj: Json, now_ms: int) -> list[str]:
        service, condition = obj["spec"].get("service"), condition_of(obj, "Available") or {"status": "Unknown"}
        reason = f" ({condition['reason']})" if condition["status"] != "True" and "reason" in condition else ""
        place = f"{service.get('namespace', '')}/{service.get('name', '')}" if service else "Local"
        return [name_of(obj), place, condition["status"] + reason, age_of(obj, now_ms)]

    def first_objects(self, store: Store) -> Mapping[str, Json]:
        """The server registers each group and version that it serves itself."""
        objects = []
        for group, version in {(each.group, each.version) for each in RESOURCES}:
            if priority := _PRIORITIES.get(group.partition(".")[0]):
                rank = 30 if version == "v2" else 15 if group else 1
                objects.append(self._local(group, version, (priority, rank), "onstart", birth_of(store)))
        for crd in (*definitions_in(store).values(), *store.of_kind("CustomResourceDefinition").values()):
            group, born = crd["spec"]["group"], crd["metadata"]["creationTimestamp"]
            served = (each["name"] for each in crd["spec"]["versions"] if each["served"])
            objects += [self._local(group, version, (1000, 100), "true", born) for version in served]
        return {f"/{name_of(each)}": each for each in reversed(objects)}

    def _local(self, group: str, version: str, priorities: tuple[int, int], managed: str, born: str) -> Json:
        spec = {"groupPriorityMinimum": priorities[0], "version": version, "versionPriority": priorities[1]}
        status = {"conditions": [_LOCAL | {"lastTransitionTime": born}]}
        obj = self.new(f"{version}.{group}", spec=spec | ({"group": group} if group else {}), status=status)
        obj["metadata"]["labels"] = {"kube-aggregator.kubernetes.io/automanaged": managed}
        return stamped(obj, born)

    def name_errors(self, name: str) -> list[str]:
        return path_segment_errors(name)

    def set_defaults(self, obj: Json) -> None:
        dig(obj, "spec", "service", default={}).setdefault("port", 443)

    def validate(self, obj: Json) -> Errors:
        spec, name = obj["spec"], obj["metadata"].get("name", "")
        if name != (wanted := f"{spec.get('version', '')}.{spec.get('group', '')}"):
            yield invalid("metadata.name", name, f'must be `spec.version+"."+spec.group`: "{wanted}"')
        for key, most in (("groupPriorityMinimum", 20000), ("versionPriority", 1000)):
            if not 0 < spec[key] <= most:
                yield invalid(f"spec.{key}", spec[key], f"must be positive and less than {most}")


def availability(api: Reader, obj: Json) -> Json:
    """No program here is an extension API server, so one behind a Service is never available."""
    if not (target := obj["spec"].get("service")):
        return _LOCAL
    name, namespace = target.get("name", ""), target.get("namespace", "")
    service, place = api.find("Service", namespace, name), f'service/{name} in "{namespace}"'
    ports = [each for each in dig(service, "spec", "ports", default=()) if each["port"] == target["port"]]
    if not service:
        reason, message = "ServiceNotFound", f"{place} is not present"
    elif not ports:
        reason, message = "ServicePortError", f"{place} is not listening on port {target['port']}"
    elif not backends_of(slices_of(api, service), ports[0]):
        port_name = ports[0].get("name", "")
        reason, message = (
            "MissingEndpoints",
            f'endpointslices for {place} have no addresses with port name "{port_name}"',
        )
    else:
        address = f"https://{service['spec']['clusterIP']}:{target['port']}"
        reason, message = "FailedDiscoveryCheck", f"failing or missing response from {address}: connection refused"
    return {"type": "Available", "status": "False", "reason": reason, "message": message}
