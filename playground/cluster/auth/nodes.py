"""The Node authorizer: what a kubelet's certificate allows."""

import re
from collections.abc import Iterator

from playground.cluster.auth.users import User
from playground.machinery.core.pod_spec import with_ephemeral
from playground.machinery.core.storage import claim_names
from playground.machinery.errors import NotSimulated
from playground.machinery.listers import ObjectReader
from playground.machinery.objects import Json, dig, namespace_of
from playground.machinery.pki.kubeadm import NODE_PREFIX, NODES
from playground.machinery.policy_rules import Permission

_READING = ("get", "list", "watch")
_OPEN = {
    **dict.fromkeys(("services", "csidrivers", "runtimeclasses"), _READING),
    "certificatesigningrequests": (*_READING, "create"),
    "endpoints": ("get",),
    "events": ("create", "update", "patch"),
}
# What a node may do with these depends on its pods, or on the NodeRestriction plugin.
_RELATED = ("nodes", "pods", "persistentvolumeclaims", "serviceaccounts")
_USED_BY_PODS = ("secrets", "configmaps", "persistentvolumes", "persistentvolumeclaims", "serviceaccounts")
_SOURCES = {"configMap": "configmaps", "secret": "secrets"}
_RESERVED_LABEL = re.compile(r"([^/]+\.)?(kubernetes|k8s)\.io/.*")
_OWN_LABEL = re.compile(
    r"([^/]+\.)?(kubelet|node)\.kubernetes\.io/.*|(beta\.)?kubernetes\.io/(arch|os|hostname|instance-type)"
    r"|(failure-domain\.beta|topology)\.kubernetes\.io/(region|zone)"
)


def is_reserved_label(name: str) -> bool:
    """Whether a kubelet may not give it to its own node."""
    return bool(_RESERVED_LABEL.fullmatch(name) and not _OWN_LABEL.fullmatch(name))


def node_of(user: User) -> str:
    return user.name.removeprefix(NODE_PREFIX) if NODES in user.groups and user.name.startswith(NODE_PREFIX) else ""


def decide(api: ObjectReader, node: str, namespace: str, wanted: Permission) -> tuple[bool, str]:
    """Whether it may, and why not."""
    verb, resource, name = wanted.verb, wanted.resource, wanted.name
    if resource == "nodes" and verb in _READING:
        return (
            name == node,
            f"node '{node}' cannot read {f'{name!r}' if name else 'all nodes'}, only its own Node object",
        )
    if resource == "nodes":
        return verb in ("update", "patch"), ""
    if resource == "pods" and verb in _READING:
        if not name:
            return False, "can only list/watch pods with spec.nodeName field selector"
        pod = api.find("Pod", namespace, name)
        return bool(
            pod and pod["spec"].get("nodeName") == node
        ), f"no relationship found between node '{node}' and this object"
    if resource in _USED_BY_PODS:
        return _for_its_pods(api, node, namespace, wanted)
    if resource in ("leases", "csinodes"):
        return _for_itself(node, namespace, wanted)
    if resource.partition("/")[0] in _RELATED and verb != "list":
        raise NotSimulated(f"what a node may {verb} of {resource} is not simulated here")
    return verb in _OPEN.get(resource, ()), ""


def _for_its_pods(api: ObjectReader, node: str, namespace: str, wanted: Permission) -> tuple[bool, str]:
    if wanted.resource in _SOURCES.values() and wanted.verb not in _READING:
        return False, "can only read resources of this type"
    if wanted.resource not in _SOURCES.values() and wanted.verb != "get":
        return False, "can only get individual resources of this type"
    if not wanted.name:
        return False, "No Object name found"
    pods = (pod for pod in api.list("Pod", namespace) if pod["spec"].get("nodeName") == node)
    is_used = any((wanted.resource, wanted.name) in _used_by(api, pod) for pod in pods)
    return is_used, f"no relationship found between node '{node}' and this object"


def _used_by(api: ObjectReader, pod: Json) -> Iterator[tuple[str, str]]:
    """Resources and names."""
    spec = pod["spec"]
    yield "serviceaccounts", spec.get("serviceAccountName", "")
    yield from (("secrets", it.get("name", "")) for it in spec.get("imagePullSecrets", ()))
    for name in claim_names(pod):
        yield "persistentvolumeclaims", name
        claim = api.find("PersistentVolumeClaim", namespace_of(pod), name)
        yield "persistentvolumes", dig(claim, "spec", "volumeName", default="")
    holders = [it for volume in spec.get("volumes", ()) for it in dig(volume, "projected", "sources", default=[volume])]
    for container in with_ephemeral(spec):
        holders += [*container.get("envFrom", ()), *(it.get("valueFrom", {}) for it in container.get("env", ()))]
    for holder in holders:
        for field, source in holder.items():
            if resource := _SOURCES.get(field.removesuffix("Ref").removesuffix("Key")):
                yield resource, source.get("name") or source.get("secretName", "")


def _for_itself(node: str, namespace: str, wanted: Permission) -> tuple[bool, str]:
    what = "node lease" if wanted.resource == "leases" else "CSINode"
    if wanted.verb not in ("get", "create", "update", "patch", "delete"):
        return False, f"can only get, create, update, patch, or delete a {what}"
    if wanted.resource == "leases" and namespace != "kube-node-lease":
        return False, 'can only access leases in the "kube-node-lease" system namespace'
    if wanted.verb == "create":
        raise NotSimulated(f"what a node may create of {wanted.resource} is not simulated here")
    return wanted.name == node, f"can only access {what} with the same name as the requesting node"
