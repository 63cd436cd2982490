"""What a new cluster holds."""

from collections.abc import Sequence

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.controllers.volumes.local_path import install_local_path
from playground.cluster.install import basics
from playground.cluster.install.system_pods import install_system_pods
from playground.cluster.node.kubelet.controller import Kubelet
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.well_known import CONTROL_PLANE
from playground.machinery.objects import clone

DURATION_MS = 5 * SECOND_MS
"""How long the cluster needs after `install` to come to rest."""


def install(api: InternalClient, kubelet: Kubelet, nodes: Sequence[str], *, system_pods: bool) -> None:
    """The first node is the control plane, tainted unless it is the only one."""
    basics.install(api)
    for number, name in enumerate(nodes):
        kubelet.add_node(name, "control-plane" if system_pods and not number else "worker")
    control_plane = clone(api.get("Node", "", nodes[0]))
    control_plane["metadata"]["labels"][CONTROL_PLANE] = ""
    if system_pods:
        control_plane["metadata"]["labels"]["node.kubernetes.io/exclude-from-external-load-balancers"] = ""
    if len(nodes) > 1:
        control_plane["spec"]["taints"] = [{"key": CONTROL_PLANE, "effect": "NoSchedule"}]
    api.update(control_plane)
    if system_pods:
        install_local_path(api)
        install_system_pods(api, kubelet, nodes[0])
