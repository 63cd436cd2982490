"""An object is refused if it would exceed a quota of its namespace."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from playground.cluster.admission.usage import Usage, add, in_scope, total, usage_of
from playground.cluster.apiserver.admission import ANY_KIND, AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.cluster.kinds.resource_quota import COMPUTE
from playground.machinery.core.pod_spec import all_containers
from playground.machinery.discovery import Resource
from playground.machinery.objects import Json, dig, name_of, namespace_of
from playground.machinery.quantity import parse_quantity


class ResourceQuota(AdmissionPlugin):
    on_create = (ANY_KIND,)
    on_update = ("Service", "PersistentVolumeClaim", "Pod")

    def validate(self, api: Reader, write: Attributes) -> None:
        if write.old and write.resource.kind_id == "Pod" and write.subresource != "resize":
            return
        if why := _refusal(api, write.resource, write.obj, write.old):
            raise write.forbidden(why)

    def status_updates(self, api: Reader, write: Attributes) -> Iterator[tuple[Json, Json]]:
        """Count a new object at once, so that the next one is judged with it."""
        for quota in _quotas_over(api, write.obj):
            used = total([usage_of(write.resource, write.obj)], quota["status"].get("used", {}))
            yield quota, quota["status"] | {"used": used}


def _refusal(api: Reader, resource: Resource, obj: Json, old: Json | None) -> str:
    if not (quotas := _quotas_over(api, obj)):
        return ""
    for quota in quotas if resource.kind_id == "Pod" else ():
        if unstated := "; ".join(_unstated(obj["spec"], quota["status"]["hard"])):
            return f"failed quota: {name_of(quota)}: must specify {unstated}"
    before = usage_of(resource, old) if old else {}
    growth = {name: add(amount, before.get(name, "0"), -1) for name, amount in usage_of(resource, obj).items()}
    for quota in quotas:
        hard, used = quota["status"]["hard"], quota["status"].get("used", {})
        if exceeded := [
            name
            for name in sorted(growth.keys() & hard.keys() & used.keys())
            if parse_quantity(growth[name]) > max(parse_quantity(hard[name]) - parse_quantity(used[name]), Fraction())
        ]:
            amounts = (_listed(each, exceeded) for each in (growth, used, hard))
            return "exceeded quota: {}, requested: {}, used: {}, limited: {}".format(name_of(quota), *amounts)
    return ""


def _quotas_over(api: Reader, obj: Json) -> list[Json]:
    quotas = api.list("ResourceQuota", namespace_of(obj)) if namespace_of(obj) else []
    return [quota for quota in quotas if "hard" in quota["status"] and in_scope(quota, obj)]


def _unstated(spec: Json, hard: Mapping[str, str]) -> Iterator[str]:
    """A quota on CPU or memory obliges every container to state its own, unless the pod does."""
    for name in sorted(hard.keys() & set(COMPUTE)) if not spec.get("resources") else ():
        side, _, resource = name.rpartition(".")
        path = ("resources", side or "requests", resource)
        if containers := sorted(each["name"] for each in all_containers(spec) if dig(each, *path) is None):
            yield f"{name} for: {','.join(containers)}"


def _listed(amounts: Usage, names: list[str]) -> str:
    return ",".join(f"{name}={amounts[name]}" for name in names)
