"""Reading a Node."""

from playground.machinery.objects import Json, labels_of

_ROLE_PREFIX = "node-role.kubernetes.io/"


def node_roles(node: Json) -> list[str]:
    labels = labels_of(node)
    roles = {key.removeprefix(_ROLE_PREFIX) for key in labels if key.startswith(_ROLE_PREFIX)}
    return sorted(filter(None, roles | {labels.get("kubernetes.io/role", "")}))
