"""The order in which Go writes the fields of an object."""

from functools import cache
from typing import Any

from playground.machinery.openapi.schema import Type

# JSON follows the order in which a struct declares its fields, which the OpenAPI definitions do not keep.
CONDITION = "type observedGeneration status lastProbeTime lastUpdateTime lastTransitionTime reason message"
FIELD_ORDER = {
    "ObjectMeta": """name generateName namespace selfLink uid resourceVersion generation creationTimestamp
        deletionTimestamp deletionGracePeriodSeconds labels annotations ownerReferences finalizers""",
    "OwnerReference": "apiVersion kind name uid controller blockOwnerDeletion",
    "LabelSelector": "matchLabels matchExpressions",
    "PodSpec": """volumes initContainers containers ephemeralContainers restartPolicy terminationGracePeriodSeconds
        activeDeadlineSeconds dnsPolicy nodeSelector serviceAccountName serviceAccount automountServiceAccountToken
        nodeName hostNetwork hostPID hostIPC shareProcessNamespace securityContext imagePullSecrets hostname subdomain
        affinity schedulerName tolerations hostAliases priorityClassName priority dnsConfig readinessGates
        runtimeClassName enableServiceLinks preemptionPolicy overhead topologySpreadConstraints setHostnameAsFQDN os
        hostUsers schedulingGates resourceClaims resources""",
    "Container": """name image command args workingDir ports envFrom env resources resizePolicy restartPolicy
        restartPolicyRules volumeMounts volumeDevices livenessProbe readinessProbe startupProbe lifecycle
        terminationMessagePath terminationMessagePolicy imagePullPolicy securityContext stdin stdinOnce tty""",
    "ContainerPort": "name hostPort containerPort protocol hostIP",
    "ConfigMapKeySelector": "name key",
    "SecretKeySelector": "name key",
    "ConfigMapProjection": "name",
    "ConfigMapVolumeSource": "name items",
    "SecretVolumeSource": "secretName items",
    "DownwardAPIVolumeFile": "path",
    "ProjectedVolumeSource": "sources",
    "Volume": "name",
    "VolumeMount": "name readOnly recursiveReadOnly mountPath subPath mountPropagation",
    "Probe": """exec httpGet tcpSocket grpc initialDelaySeconds timeoutSeconds periodSeconds successThreshold
        failureThreshold""",
    "HTTPGetAction": "path port host scheme",
    "SecurityContext": """capabilities privileged seLinuxOptions windowsOptions runAsUser runAsGroup runAsNonRoot
        readOnlyRootFilesystem allowPrivilegeEscalation procMount seccompProfile""",
    "PodSecurityContext": "seLinuxOptions runAsUser runAsGroup runAsNonRoot supplementalGroups fsGroup sysctls",
    "Toleration": "key operator value effect",
    "NodeAffinity": "requiredDuringSchedulingIgnoredDuringExecution",
    "PodAffinity": "requiredDuringSchedulingIgnoredDuringExecution",
    "PodAntiAffinity": "requiredDuringSchedulingIgnoredDuringExecution",
    "PreferredSchedulingTerm": "weight",
    "WeightedPodAffinityTerm": "weight",
    "PodAffinityTerm": "labelSelector namespaces topologyKey namespaceSelector",
    "TopologySpreadConstraint": "maxSkew topologyKey whenUnsatisfiable labelSelector minDomains",
    "PodStatus": """observedGeneration phase conditions message reason nominatedNodeName hostIP hostIPs podIP podIPs
        startTime initContainerStatuses containerStatuses qosClass""",
    "PodCondition": CONDITION,
    "ContainerStatus": "name state lastState ready restartCount image imageID containerID started",
    "DeploymentSpec": """replicas selector template strategy minReadySeconds revisionHistoryLimit paused
        progressDeadlineSeconds""",
    "DeploymentStrategy": "type",
    "RollingUpdateDeployment": "maxUnavailable",
    "DeploymentStatus": """observedGeneration replicas updatedReplicas readyReplicas availableReplicas
        unavailableReplicas conditions""",
    "DeploymentCondition": CONDITION,
    "ReplicaSetSpec": "replicas minReadySeconds selector template",
    "ReplicaSetStatus": "replicas fullyLabeledReplicas readyReplicas availableReplicas observedGeneration",
    "DaemonSetSpec": "selector template updateStrategy minReadySeconds revisionHistoryLimit",
    "DaemonSetUpdateStrategy": "type",
    "RollingUpdateDaemonSet": "maxUnavailable",
    "DaemonSetStatus": """currentNumberScheduled numberMisscheduled desiredNumberScheduled numberReady
        observedGeneration updatedNumberScheduled numberAvailable numberUnavailable""",
    "ConfigMap": "immutable data binaryData",
    "Secret": "immutable data stringData type",
    "ServiceAccount": "secrets imagePullSecrets",
    "PolicyRule": "verbs apiGroups resources resourceNames",
    "ClusterRole": "rules",
    "RoleBinding": "subjects",
    "ClusterRoleBinding": "subjects",
    "Subject": "kind apiGroup",
    "ResourceQuotaSpec": "hard scopes",
    "PriorityClass": "value globalDefault description preemptionPolicy",
    "PodDisruptionBudgetSpec": "minAvailable selector maxUnavailable",
    "PodDisruptionBudgetStatus": "observedGeneration disruptionsAllowed currentHealthy desiredHealthy expectedPods",
    "ServiceSpec": """ports selector clusterIP clusterIPs type externalIPs sessionAffinity loadBalancerIP
        loadBalancerSourceRanges externalName externalTrafficPolicy healthCheckNodePort publishNotReadyAddresses
        sessionAffinityConfig ipFamilies ipFamilyPolicy allocateLoadBalancerNodePorts loadBalancerClass""",
    "IngressSpec": "ingressClassName defaultBackend tls rules",
    "HTTPIngressPath": "path pathType",
    "HorizontalPodAutoscalerSpec": "scaleTargetRef minReplicas maxReplicas metrics",
    "HorizontalPodAutoscalerStatus": "observedGeneration lastScaleTime currentReplicas desiredReplicas currentMetrics",
    "HorizontalPodAutoscalerCondition": CONDITION,
    "CrossVersionObjectReference": "kind name",
    "MetricSpec": "type",
    "MetricStatus": "type",
    "MetricTarget": "type value averageValue",
    "MetricValueStatus": "value averageValue",
    "ResourceMetricStatus": "name",
    "ServicePort": "name protocol appProtocol port targetPort",
}


@cache
def _declared_order(struct: Type) -> list[str]:
    """The fields that the table leaves out follow by the alphabet."""
    first = ["kind", "apiVersion", "metadata"] if "metadata" in struct.fields else []
    return list(dict.fromkeys([*first, *FIELD_ORDER.get(struct.name, "").split(), *sorted(struct.fields)]))


def in_declared_order(value: Any, type_: Type) -> Any:
    if isinstance(value, list):
        return [in_declared_order(item, type_.item) for item in value]
    if not isinstance(value, dict) or type_.form != "struct":
        return value
    return {
        key: in_declared_order(value[key], type_.fields[key].type) for key in _declared_order(type_) if key in value
    }
