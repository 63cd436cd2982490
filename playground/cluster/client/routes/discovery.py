"""What the server says of itself: its paths, version, groups and resources."""

import hashlib
from base64 import b64encode
from collections.abc import Iterator

from playground.cluster.client.routes import health
from playground.cluster.client.routes.encoding import JSON, answer, text_answer
from playground.cluster.client.routes.paths import ApiCall
from playground.host.network import HttpResponse
from playground.machinery.discovery import Resource
from playground.machinery.go.golang import marshal
from playground.machinery.objects import Json
from playground.machinery.version import SERVER_VERSION

UNSIMULATED_PATHS = (
    *("/.well-known/openid-configuration", "/metrics", "/metrics/slis"),
    *("/openapi/v2", "/openapi/v3", "/openapi/v3/", "/openid/v1/jwks"),
)
_EDITS = ["get", "patch", "update"]
_PROXIES = ["create", "delete", *_EDITS]
_STREAMS = ["create", "get"]
# By plural and name: the kind, the verbs, and the group if it is another.
_SUBRESOURCES = {
    "namespaces": {"finalize": ("Namespace", ["update"], "")},
    "nodes": {"proxy": ("NodeProxyOptions", _PROXIES, "")},
    "pods": {
        "attach": ("PodAttachOptions", _STREAMS, ""),
        "binding": ("Binding", ["create"], ""),
        "eviction": ("Eviction", ["create"], "policy"),
        "exec": ("PodExecOptions", _STREAMS, ""),
        "log": ("Pod", ["get"], ""),
        "portforward": ("PodPortForwardOptions", _STREAMS, ""),
        "proxy": ("PodProxyOptions", _PROXIES, ""),
    },
    "serviceaccounts": {"token": ("TokenRequest", ["create"], "authentication.k8s.io")},
    "services": {"proxy": ("ServiceProxyOptions", _PROXIES, "")},
}


def version(call: ApiCall) -> HttpResponse:
    return text_answer(marshal(SERVER_VERSION, sort_keys=False, indent=2), media_type=JSON)


def paths(call: ApiCall) -> HttpResponse:
    groups = versions_by_group(call)
    listed = ["/api", "/api/v1", "/apis", "/apis/", "/version", *health.PATHS, *UNSIMULATED_PATHS]
    listed += (f"/apis/{group}{rest}" for group, its in groups.items() for rest in ("", *(f"/{it}" for it in its)))
    return text_answer(marshal({"paths": sorted(listed)}, indent=2), media_type=JSON)


def core_versions(call: ApiCall) -> HttpResponse:
    address = {"clientCIDR": "0.0.0.0/0", "serverAddress": call.client.server_address}
    return answer(call, {"kind": "APIVersions", "versions": ["v1"], "serverAddressByClientCIDRs": [address]})


def groups(call: ApiCall) -> HttpResponse:
    listed = [_group(name, versions) for name, versions in versions_by_group(call).items()]
    return answer(call, {"kind": "APIGroupList", "apiVersion": "v1", "groups": listed})


def group(call: ApiCall) -> HttpResponse | None:
    name = call.path.strip("/").removeprefix("apis/")
    versions = versions_by_group(call).get(name)
    return answer(call, {"kind": "APIGroup", "apiVersion": "v1"} | _group(name, versions)) if versions else None


def resources(call: ApiCall) -> HttpResponse | None:
    api_version = call.path.strip("/").partition("/")[2]
    if not is_served(call, api_version):
        return None
    group_name = api_version.rpartition("/")[0]
    served = (each for each in call.client.discovery.all_versions if each.api_version == api_version)
    entries = [entry for resource in served for entry in _entries(call, resource)]
    head = {"kind": "APIResourceList"} | ({"apiVersion": "v1"} if group_name else {})
    return answer(call, head | {"groupVersion": api_version, "resources": sorted(entries, key=lambda it: it["name"])})


def is_served(call: ApiCall, api_version: str) -> bool:
    group_name, _, its_version = api_version.rpartition("/")
    return its_version in (versions_by_group(call).get(group_name, ()) if group_name else ("v1",))


def versions_by_group(call: ApiCall) -> dict[str, list[str]]:
    """The preferred one first."""
    found: dict[str, list[str]] = {}
    for resource in (*call.client.discovery.resources, *call.client.discovery.all_versions):
        if resource.group and resource.version not in (versions := found.setdefault(resource.group, [])):
            versions.append(resource.version)
    return found


def subresources_of(call: ApiCall, resource: Resource) -> dict[str, tuple[str, list[str], str]]:
    """By name: the kind of its body, its verbs, and its group if that is another."""
    found = dict(_SUBRESOURCES.get(resource.qualified_plural, {}))
    for name in call.client.subresources_of(resource.served_id):
        found[name] = ("Scale", _EDITS, "autoscaling") if name == "scale" else (resource.kind, _EDITS, "")
    return found


def _group(name: str, versions: list[str]) -> Json:
    listed = [{"groupVersion": f"{name}/{each}", "version": each} for each in versions]
    return {"name": name, "versions": listed, "preferredVersion": listed[0]}


def _entries(call: ApiCall, resource: Resource) -> Iterator[Json]:
    common = {"name": resource.plural, "singularName": resource.singular, "namespaced": resource.namespaced}
    digest = hashlib.sha256(f"{resource.group}/{resource.version}/{resource.kind}".encode()).digest()
    optional = {"shortNames": list(resource.short_names), "categories": list(resource.categories)}
    optional_hash = {"storageVersionHash": b64encode(digest[:8]).decode()} if "watch" in resource.verbs else {}
    own = {"kind": resource.kind, "verbs": list(resource.verbs)}
    yield common | own | {key: value for key, value in optional.items() if value} | optional_hash
    for name, (kind, verbs, other_group) in subresources_of(call, resource).items():
        entry = common | {"name": f"{resource.plural}/{name}", "singularName": ""}
        yield entry | ({"group": other_group, "version": "v1"} if other_group else {}) | {"kind": kind, "verbs": verbs}
