"""A pod spec as the server's internal Go types marshal it, which is how errors and their diffs show it."""

import difflib
from functools import cache
from itertools import islice
from typing import Any

from playground.machinery.go.golang import marshal
from playground.machinery.metadata import shown_selector
from playground.machinery.objects import Json
from playground.machinery.openapi.go_types import GoField, go_fields, zero_value
from playground.machinery.openapi.schema import Type, named_type

_PROBE_HANDLERS = "Exec HTTPGet TCPSocket"
# Each struct's fields in their order. Those of a struct that is not listed are in alphabetical order.
_FIELDS = {
    "PodSpec": """Volumes InitContainers Containers EphemeralContainers RestartPolicy TerminationGracePeriodSeconds
        ActiveDeadlineSeconds DNSPolicy NodeSelector ServiceAccountName AutomountServiceAccountToken NodeName
        SecurityContext ImagePullSecrets Hostname Subdomain SetHostnameAsFQDN Affinity SchedulerName Tolerations
        HostAliases PriorityClassName Priority PreemptionPolicy DNSConfig ReadinessGates RuntimeClassName Overhead
        EnableServiceLinks TopologySpreadConstraints OS SchedulingGates ResourceClaims Resources HostnameOverride""",
    "Volume": """Name HostPath EmptyDir GCEPersistentDisk AWSElasticBlockStore GitRepo Secret NFS ISCSI Glusterfs
        PersistentVolumeClaim RBD Quobyte FlexVolume Cinder CephFS Flocker DownwardAPI FC AzureFile ConfigMap
        VsphereVolume AzureDisk PhotonPersistentDisk Projected PortworxVolume ScaleIO StorageOS CSI Ephemeral Image""",
    "PersistentVolumeClaimSpec": """AccessModes Selector Resources VolumeName StorageClassName VolumeMode DataSource
        DataSourceRef VolumeAttributesClassName""",
    "PersistentVolumeSpec": """GCEPersistentDisk AWSElasticBlockStore HostPath Glusterfs NFS RBD Quobyte ISCSI
        FlexVolume Cinder CephFS FC Flocker AzureFile VsphereVolume AzureDisk PhotonPersistentDisk PortworxVolume
        ScaleIO Local StorageOS CSI""",
    "LocalVolumeSource": "Path FSType",
    "SecretVolumeSource": "SecretName Items DefaultMode Optional",
    "ConfigMapVolumeSource": "Name Items DefaultMode Optional",
    "NFSVolumeSource": "Server Path ReadOnly",
    "CSIVolumeSource": "Driver ReadOnly FSType VolumeAttributes NodePublishSecretRef",
    "KeyToPath": "Key Path Mode",
    "DownwardAPIVolumeSource": "Items DefaultMode",
    "DownwardAPIVolumeFile": "Path FieldRef ResourceFieldRef Mode",
    "ProjectedVolumeSource": "Sources DefaultMode",
    "VolumeProjection": "Secret DownwardAPI ConfigMap ServiceAccountToken ClusterTrustBundle PodCertificate",
    "SecretProjection": "Name Items Optional",
    "ConfigMapProjection": "Name Items Optional",
    "Container": """Name Image Command Args WorkingDir Ports EnvFrom Env Resources ResizePolicy RestartPolicy
        RestartPolicyRules VolumeMounts VolumeDevices LivenessProbe ReadinessProbe StartupProbe Lifecycle
        TerminationMessagePath TerminationMessagePolicy ImagePullPolicy SecurityContext Stdin StdinOnce TTY""",
    "ContainerPort": "Name HostPort ContainerPort Protocol HostIP",
    "EnvFromSource": "Prefix ConfigMapRef SecretRef",
    "EnvVarSource": "FieldRef ResourceFieldRef ConfigMapKeyRef SecretKeyRef FileKeyRef",
    "ObjectFieldSelector": "APIVersion FieldPath",
    "ResourceFieldSelector": "ContainerName Resource Divisor",
    "ConfigMapKeySelector": "Name Key Optional",
    "SecretKeySelector": "Name Key Optional",
    "ResourceRequirements": "Limits Requests Claims",
    "VolumeMount": "Name ReadOnly RecursiveReadOnly MountPath SubPath MountPropagation SubPathExpr",
    "VolumeDevice": "Name DevicePath",
    "Probe": f"""{_PROBE_HANDLERS} GRPC InitialDelaySeconds TimeoutSeconds PeriodSeconds SuccessThreshold
        FailureThreshold TerminationGracePeriodSeconds""",
    "LifecycleHandler": f"{_PROBE_HANDLERS} Sleep",
    "HTTPGetAction": "Path Port Host Scheme HTTPHeaders",
    "TCPSocketAction": "Port Host",
    "SecurityContext": """Capabilities Privileged SELinuxOptions WindowsOptions RunAsUser RunAsGroup RunAsNonRoot
        ReadOnlyRootFilesystem AllowPrivilegeEscalation ProcMount SeccompProfile AppArmorProfile""",
    "PodSecurityContext": """SELinuxOptions WindowsOptions RunAsUser RunAsGroup RunAsNonRoot SupplementalGroups
        SupplementalGroupsPolicy FSGroup FSGroupChangePolicy Sysctls SeccompProfile AppArmorProfile
        SELinuxChangePolicy""",
    "WindowsSecurityContextOptions": "GMSACredentialSpecName GMSACredentialSpec RunAsUserName HostProcess",
    "SELinuxOptions": "User Role Type Level",
    "SeccompProfile": "Type LocalhostProfile",
    "AppArmorProfile": "Type LocalhostProfile",
    "NodeAffinity": "RequiredDuringSchedulingIgnoredDuringExecution PreferredDuringSchedulingIgnoredDuringExecution",
    "PreferredSchedulingTerm": "Weight Preference",
    "WeightedPodAffinityTerm": "Weight PodAffinityTerm",
    "PodAffinityTerm": "LabelSelector Namespaces TopologyKey NamespaceSelector MatchLabelKeys MismatchLabelKeys",
    "Toleration": "Key Operator Value Effect TolerationSeconds",
    "HostAlias": "IP Hostnames",
    "PodDNSConfig": "Nameservers Searches Options",
    "TopologySpreadConstraint": """MaxSkew TopologyKey WhenUnsatisfiable LabelSelector MinDomains NodeAffinityPolicy
        NodeTaintsPolicy MatchLabelKeys""",
}
_FIELDS["EphemeralContainer"] = _FIELDS["Container"] + " TargetContainerName"
_FIELDS["PodAffinity"] = _FIELDS["PodAntiAffinity"] = _FIELDS["NodeAffinity"]


def as_internal(struct: str, value: Json) -> Json:
    return _struct(named_type(f"io.k8s.api.core.v1.{struct}"), value)


def internal_pod_spec(spec: Json) -> Json:
    internal = as_internal("PodSpec", spec)
    # Internally, the host's namespaces belong to the security context.
    internal["SecurityContext"] = {
        "HostNetwork": spec.get("hostNetwork", False),
        "HostPID": spec.get("hostPID", False),
        "HostIPC": spec.get("hostIPC", False),
        "ShareProcessNamespace": spec.get("shareProcessNamespace"),
        "HostUsers": spec.get("hostUsers"),
    } | internal["SecurityContext"]
    return internal


def internal_diff(old: Json, new: Json) -> str:
    before, after = (marshal(value, sort_keys=False, indent=1).split("\n") for value in (old, new))
    return "".join(f"{line}\n" for line in islice(difflib.unified_diff(before, after, lineterm=""), 2, None))


@cache
def _layout(struct: Type) -> list[tuple[str, str, GoField]]:
    fields = go_fields(struct)
    keys = {key.lower(): key for key in fields}
    names = _FIELDS.get(struct.name, "").split() or [key[0].upper() + key[1:] for key in sorted(fields)]
    return [(name, keys[name.lower()], fields[keys[name.lower()]]) for name in names]


def _struct(struct: Type, value: Json) -> Json:
    return {
        name: _convert(field.type, value.get(key, None if field.pointer else zero_value(field.type)))
        for name, key, field in _layout(struct)
    }


def _convert(type_: Type, value: Any) -> Any:
    if value is None:
        return None
    if type_.name == "LabelSelector":
        return shown_selector(value)
    if type_.form == "list":
        return [_convert(type_.item, item) for item in value]
    if type_.form == "map":
        return dict(sorted(value.items()))
    return _struct(type_, value) if type_.form == "struct" else value
