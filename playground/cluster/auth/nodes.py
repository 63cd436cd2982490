"""The Node authorizer: what a kubelet's certificate allows."""

import re

from playground.cluster.auth.users import User
from playground.machinery.errors import NotSimulated
from playground.machinery.listers import ObjectReader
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
_RELATED = (
    "nodes",
    "pods",
    "secrets",
    "configmaps",
    "persistentvolumes",
    "persistentvolumeclaims",
    "leases",
    "csinodes",
    "serviceaccounts",
)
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
    if resource in ("secrets", "configmaps") and verb in _READING and not name:
        return False, "No Object name found"
    if resource.partition("/")[0] in _RELATED and verb != "list":
        raise NotSimulated(f"what a node may {verb} of {resource} is not simulated here")
    return verb in _OPEN.get(resource, ()), ""
