"""The simulated kinds."""

from playground.cluster.apiserver.strategy import Kind
from playground.cluster.kinds.component_status import ComponentStatus
from playground.cluster.kinds.config_map import ConfigMap
from playground.cluster.kinds.controller_revision import ControllerRevision
from playground.cluster.kinds.cron_job import CronJob
from playground.cluster.kinds.daemon_set import DaemonSet
from playground.cluster.kinds.deployment import Deployment
from playground.cluster.kinds.event import Event
from playground.cluster.kinds.job.job import Job
from playground.cluster.kinds.lease import Lease
from playground.cluster.kinds.limit_range import LimitRange
from playground.cluster.kinds.namespace import Namespace
from playground.cluster.kinds.networking.endpoints import Endpoints, EndpointSlice
from playground.cluster.kinds.networking.ingress import Ingress, IngressClass
from playground.cluster.kinds.networking.network_policy import NetworkPolicy
from playground.cluster.kinds.networking.service import Service
from playground.cluster.kinds.node import Node
from playground.cluster.kinds.persistent_volume import PersistentVolume
from playground.cluster.kinds.persistent_volume_claim import PersistentVolumeClaim
from playground.cluster.kinds.pod import Pod
from playground.cluster.kinds.pod_disruption_budget import PodDisruptionBudget
from playground.cluster.kinds.priority_class import PriorityClass
from playground.cluster.kinds.rbac import ClusterRole, ClusterRoleBinding, Role, RoleBinding
from playground.cluster.kinds.replica_set import ReplicaSet
from playground.cluster.kinds.resource_quota import ResourceQuota
from playground.cluster.kinds.secret import Secret
from playground.cluster.kinds.service_account import ServiceAccount
from playground.cluster.kinds.stateful_set import StatefulSet
from playground.cluster.kinds.storage_class import StorageClass

__all__ = ["KINDS", "Kind"]

KINDS: dict[str, Kind] = {
    kind.name: kind
    for kind in (
        ClusterRole(),
        ClusterRoleBinding(),
        ComponentStatus(),
        ConfigMap(),
        ControllerRevision(),
        CronJob(),
        DaemonSet(),
        Deployment(),
        EndpointSlice(),
        Endpoints(),
        Event(),
        Ingress(),
        IngressClass(),
        Job(),
        Lease(),
        LimitRange(),
        Namespace(),
        NetworkPolicy(),
        Node(),
        PersistentVolume(),
        PersistentVolumeClaim(),
        Pod(),
        PodDisruptionBudget(),
        PriorityClass(),
        ReplicaSet(),
        ResourceQuota(),
        Role(),
        RoleBinding(),
        Secret(),
        Service(),
        ServiceAccount(),
        StatefulSet(),
        StorageClass(),
    )
}
