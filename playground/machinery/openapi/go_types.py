"""What the Go types say about a field and the OpenAPI definitions do not: pointers, omitempty and type names."""

import builtins
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from playground.machinery.openapi.schema import Field, Type


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A name is that of a field in any struct, or `Struct.field`.
_PLAIN_NUMBERS_AND_FLAGS = _names("""
    availableReplicas chapAuthDiscovery chapAuthSession count failureThreshold fullyLabeledReplicas generation
    globalDefault hostIPC hostNetwork hostPID hostPort healthCheckNodePort initialDelaySeconds minReadySeconds
    nodePort numberAvailable numberUnavailable observedGeneration partition paused periodSeconds
    publishNotReadyAddresses readOnly readyReplicas signal sizeBytes sslEnabled stdin stdinOnce successThreshold
    Probe.timeoutSeconds tty unavailableReplicas unschedulable updatedNumberScheduled updatedReplicas
    DeploymentStatus.replicas ScaleSpec.replicas JobStatus.active JobStatus.failed JobStatus.succeeded
    StatefulSetStatus.currentReplicas StatefulSetOrdinals.start
    ServiceBackendPort.number deprecated deprecatedCount preserveUnknownFields CustomResourceColumnDefinition.priority
    nullable exclusiveMaximum exclusiveMinimum uniqueItems x-kubernetes-embedded-resource x-kubernetes-int-or-string
    insecureSkipTLSVerify queues handSize queueLengthLimit HorizontalPodAutoscalerStatus.currentReplicas
""")
_POINTERS_ALL_THE_SAME = _names(
    "RollingUpdateStatefulSetStrategy.partition AzureDiskVolumeSource.readOnly CSIVolumeSource.readOnly"
)
_STRING_POINTERS = _names("""
    Container.restartPolicy GRPCAction.service HostPathVolumeSource.type PodDNSConfigOption.value apiGroup
    fsGroupChangePolicy holderIdentity localhostProfile mountPropagation nodeAffinityPolicy nodeTaintsPolicy
    preemptionPolicy procMount recursiveReadOnly runtimeClassName unhealthyPodEvictionPolicy
    EphemeralContainer.restartPolicy volumeMode gmsaCredentialSpec gmsaCredentialSpecName runAsUserName
    hostnameOverride stopSignal supplementalGroupsPolicy seLinuxChangePolicy CSIVolumeSource.fsType
    PersistentVolumeClaimSpec.storageClassName JobStatus.failedIndexes timeZone volumeAttributesClassName
    appProtocol ingressClassName internalTrafficPolicy ipFamilyPolicy loadBalancerClass trafficDistribution
    EndpointPort.name
""")
_PLAIN_STRUCTS = _names("""
    metadata spec status template strategy updateStrategy Container.resources EphemeralContainer.resources
    PersistentVolumeClaimSpec.resources state lastState Event.source daemonEndpoints kubeletEndpoint nodeInfo
    loadBalancer divisor targetPort lastProbeTime lastTransitionTime lastUpdateTime lastHeartbeatTime startedAt
    finishedAt firstTimestamp lastTimestamp eventTime lastObservedTime ControllerRevision.data jobTemplate
    Endpoint.conditions IngressServiceBackend.port NetworkPolicySpec.podSelector acceptedNames
    deprecatedSource deprecatedFirstTimestamp deprecatedLastTimestamp regarding
""")
_STRUCT_POINTERS = _names("CustomResourceSubresources.status ReplicationControllerSpec.template")
_REQUIRED_POINTERS = _names("selector secretRef")
_NEVER_OMITTED = _names("""
    reportingComponent reportingInstance GRPCAction.service ContainerImage.names sources EndpointSlice.ports
    Role.rules ClusterRole.rules StatefulSetStatus.availableReplicas StatefulSetOrdinals.start
    StatefulSetSpec.serviceName CustomResourceDefinitionStatus.conditions storedVersions currentMetrics
""")
_STRING_TYPES = {
    "accessModes": "PersistentVolumeAccessMode",
    "ServiceSpec.type": "ServiceType",
    "policyTypes": "PolicyType",
    "Container.restartPolicy": "ContainerRestartPolicy",
    "ContainerResizePolicy.restartPolicy": "ResourceResizeRestartPolicy",
    "DaemonSetUpdateStrategy.type": "DaemonSetUpdateStrategyType",
    "DeploymentStrategy.type": "DeploymentStrategyType",
    "HostPathVolumeSource.type": "HostPathType",
    "LabelSelectorRequirement.operator": "LabelSelectorOperator",
    "NodeSelectorRequirement.operator": "NodeSelectorOperator",
    "PodSpec.restartPolicy": "RestartPolicy",
    "Secret.type": "SecretType",
    "SeccompProfile.type": "SeccompProfileType",
    "Toleration.operator": "TolerationOperator",
    "add": "Capability",
    "dnsPolicy": "DNSPolicy",
    "operations": "OperationType",
    "validationActions": "ValidationAction",
    "drop": "Capability",
    "effect": "TaintEffect",
    "imagePullPolicy": "PullPolicy",
    "medium": "StorageMedium",
    "mountPropagation": "MountPropagationMode",
    "nodeAffinityPolicy": "NodeInclusionPolicy",
    "nodeTaintsPolicy": "NodeInclusionPolicy",
    "preemptionPolicy": "PreemptionPolicy",
    "protocol": "Protocol",
    "scheme": "URIScheme",
    "terminationMessagePolicy": "TerminationMessagePolicy",
    "whenUnsatisfiable": "UnsatisfiableConstraintAction",
}
_ZEROS: Mapping[str, Any] = {"string": "", "bool": False, "int32": 0, "int64": 0, "Quantity": "0", "IntOrString": 0}
_SCALARS = ("string", "bool", "int32", "int64", "float64")


class GoField(NamedTuple):
    type: Type
    pointer: bool
    always_written: bool
    omitted_if_empty: bool
    as_is: builtins.type[Any] | None
    """The type of the values that need no decoding: `str` or `bool`."""


@cache
def go_fields(struct: Type) -> dict[str, GoField]:
    return {name: _go_field(struct, field) for name, field in struct.fields.items()}


@cache
def always_written(struct: Type) -> tuple[tuple[str, GoField], ...]:
    return tuple(item for item in go_fields(struct).items() if item[1].always_written)


def zero_value(type_: Type) -> Any:
    if type_.form == "struct":
        return {name: None if field.pointer else zero_value(field.type) for name, field in always_written(type_)}
    return _ZEROS.get(type_.form)


def type_name(type_: Type, struct: str, field: str) -> str:
    """The Go name of a field's type, or of the type of its items."""
    match type_.form:
        case "string" if type_.is_base64:
            return "[]uint8"
        case "map" if type_.item.is_base64:
            return "map[string][]uint8"
        case "struct":
            return f"v1.{type_.name}"
        case "list":
            return "[]" + type_name(type_.item, struct, field)
        case "map" if type_.item.form == "struct":
            return f"map[string]v1.{type_.item.name}"
        case "map":
            return "v1.ResourceList" if type_.item.form == "Quantity" else "map[string]string"
        case "string" if name := _STRING_TYPES.get(f"{struct}.{field}") or _STRING_TYPES.get(field):
            return f"v1.{name}"
    return type_.form


def _go_field(struct: Type, field: Field) -> GoField:
    names, form = {field.name, f"{struct.name}.{field.name}"}, field.type.form
    is_new_event = struct.full_name == "io.k8s.api.events.v1.Event"
    written = field.required or (bool(names & _NEVER_OMITTED) and not is_new_event)
    if form in ("list", "map"):
        pointer = False
    elif form == "string":
        pointer = bool(names & _STRING_POINTERS) and struct.name not in ("RoleRef", "Subject")
    elif form in _SCALARS:
        pointer = bool(names & _POINTERS_ALL_THE_SAME) or not (field.required or names & _PLAIN_NUMBERS_AND_FLAGS)
    else:
        pointer = bool(names & _REQUIRED_POINTERS) if field.required else not names & _PLAIN_STRUCTS
        pointer = pointer or bool(names & _STRUCT_POINTERS)
        written = written or not pointer
    as_is = bool if form == "bool" else str if form == "string" and not field.type.is_base64 else None
    return GoField(field.type, pointer, written, omitted_if_empty=not (pointer or written), as_is=as_is)
