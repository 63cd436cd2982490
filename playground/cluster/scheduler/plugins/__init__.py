"""The default profile. Filters run in this order, and a node is reported under the first that rejects it."""

from playground.cluster.scheduler.plugin import Plugin
from playground.cluster.scheduler.plugins.balanced_allocation import NodeResourcesBalancedAllocation
from playground.cluster.scheduler.plugins.dynamic_resources import DynamicResources
from playground.cluster.scheduler.plugins.inter_pod_affinity import InterPodAffinity
from playground.cluster.scheduler.plugins.node_affinity import NodeAffinity
from playground.cluster.scheduler.plugins.node_name import NodeName
from playground.cluster.scheduler.plugins.node_ports import NodePorts
from playground.cluster.scheduler.plugins.node_resources_fit import NodeResourcesFit
from playground.cluster.scheduler.plugins.node_unschedulable import NodeUnschedulable
from playground.cluster.scheduler.plugins.pod_topology_spread import PodTopologySpread
from playground.cluster.scheduler.plugins.scheduling_gates import SchedulingGates
from playground.cluster.scheduler.plugins.taint_toleration import TaintToleration
from playground.cluster.scheduler.plugins.volume_binding import VolumeBinding
from playground.cluster.scheduler.plugins.volume_restrictions import VolumeRestrictions

PLUGINS: tuple[Plugin, ...] = (
    SchedulingGates(),
    NodeUnschedulable(),
    NodeName(),
    TaintToleration(),
    NodeAffinity(),
    NodePorts(),
    NodeResourcesFit(),
    VolumeRestrictions(),
    VolumeBinding(),
    PodTopologySpread(),
    InterPodAffinity(),
    DynamicResources(),
    NodeResourcesBalancedAllocation(),
)
