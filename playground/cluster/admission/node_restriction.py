"""A kubelet may change only its own Node, and of that neither the taints nor Kubernetes' own labels."""

from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.cluster.auth.nodes import is_reserved_label, node_of
from playground.machinery.go.golang import quote
from playground.machinery.objects import labels_of, name_of


class NodeRestriction(AdmissionPlugin):
    is_on_by_default = False
    on_update = ("Node",)

    def validate(self, api: Reader, write: Attributes) -> None:
        if not write.request.user or not write.old or not (node := node_of(write.request.user)):
            return
        if node != name_of(write.obj):
            raise write.forbidden(f"node {quote(node)} is not allowed to modify node {quote(name_of(write.obj))}")
        if write.obj["spec"].get("taints") != write.old["spec"].get("taints"):
            raise write.forbidden(f"node {quote(node)} is not allowed to modify taints")
        changed = {name for name, _ in labels_of(write.obj).items() ^ labels_of(write.old).items()}
        if refused := sorted(filter(is_reserved_label, changed)):
            raise write.forbidden(f"is not allowed to modify labels: {', '.join(refused)}")
