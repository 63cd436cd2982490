"""The controllers of kube-controller-manager, and the playground's own two observers."""

from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.bootstrap_tokens import BootstrapTokenController
from playground.cluster.controllers.certificates import CertificateController
from playground.cluster.controllers.chronicle.chronicler import Chronicler
from playground.cluster.controllers.cron_job import CronJobController
from playground.cluster.controllers.custom_resource_definition import DefinitionController
from playground.cluster.controllers.daemon_set.controller import DaemonSetController
from playground.cluster.controllers.deployment.controller import DeploymentController
from playground.cluster.controllers.disruption import DisruptionController
from playground.cluster.controllers.endpoints.api_service import ApiServiceController
from playground.cluster.controllers.endpoints.legacy import EndpointController
from playground.cluster.controllers.endpoints.mirroring import MirroringController
from playground.cluster.controllers.endpoints.slices import EndpointSliceController
from playground.cluster.controllers.garbage_collector import GarbageCollector
from playground.cluster.controllers.ingress.gateways import GatewayController
from playground.cluster.controllers.ingress.ingresses import IngressController
from playground.cluster.controllers.ingress.load_balancers import LoadBalancerController
from playground.cluster.controllers.invariants import InvariantWatcher
from playground.cluster.controllers.job.controller import JobController
from playground.cluster.controllers.namespace import NamespaceController
from playground.cluster.controllers.node_lifecycle.controller import NodeLifecycleController
from playground.cluster.controllers.node_lifecycle.zones import ZoneHealthController
from playground.cluster.controllers.pod_gc import PodGarbageCollector
from playground.cluster.controllers.policy_status import PolicyStatusController
from playground.cluster.controllers.registration_status import RegistrationStatusController
from playground.cluster.controllers.replica_set import ReplicaSetController, ReplicationManager
from playground.cluster.controllers.resource_quota import ResourceQuotaController
from playground.cluster.controllers.role_aggregation import RoleAggregationController
from playground.cluster.controllers.service_accounts import NamespaceDefaultsController, TokenController
from playground.cluster.controllers.stateful_set.controller import StatefulSetController
from playground.cluster.controllers.taint_eviction import TaintEvictionController
from playground.cluster.controllers.ttl import TtlController
from playground.cluster.controllers.ttl_after_finished import TtlAfterFinishedController
from playground.cluster.controllers.volumes.binder import PersistentVolumeController
from playground.cluster.controllers.volumes.ephemeral import EphemeralVolumeController
from playground.cluster.controllers.volumes.local_path import LocalPathProvisioner
from playground.cluster.controllers.volumes.protection import StorageProtectionController

CONTROLLERS: tuple[type[Controller], ...] = (
    Chronicler,
    InvariantWatcher,
    NamespaceDefaultsController,
    TokenController,
    CertificateController,
    BootstrapTokenController,
    ResourceQuotaController,
    RoleAggregationController,
    NodeLifecycleController,
    ZoneHealthController,
    TtlController,
    # Before taint eviction, so that both report a daemon pod's end, as they do when they race on a real cluster.
    DaemonSetController,
    TaintEvictionController,
    PodGarbageCollector,
    DisruptionController,
    ReplicaSetController,
    ReplicationManager,
    DeploymentController,
    EndpointController,
    EndpointSliceController,
    MirroringController,
    ApiServiceController,
    PersistentVolumeController,
    LocalPathProvisioner,
    EphemeralVolumeController,
    StorageProtectionController,
    StatefulSetController,
    JobController,
    CronJobController,
    TtlAfterFinishedController,
    DefinitionController,
    IngressController,
    GatewayController,
    LoadBalancerController,
    PolicyStatusController,
    RegistrationStatusController,
    GarbageCollector,
    NamespaceController,
)
