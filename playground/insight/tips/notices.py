"""Tips about what a command stored, if it cannot work, or does less here than on a real cluster."""

from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.cluster import Cluster
from playground.cluster.controllers.ingress.load_balancers import LoadBalancerController
from playground.insight.routes.faults import faults_of, unsimulated_in
from playground.insight.tips.autoscalers import about_autoscaler
from playground.insight.wording import say
from playground.machinery.core import autoscalers
from playground.machinery.core.pod_spec import pod_template_of
from playground.machinery.objects import Json, dig, kind_id
from playground.messages import N_, Message

NO_EFFECT = N_("`%(field)s` is stored, but what it does to a running container is not simulated here.")
PLAIN_SERVER = N_("The playground does not know the image `%(image)s`, so a plain server stands in for it.")
NO_LOAD_BALANCER = N_(
    "No cloud provider stands behind this cluster, so the external IP stays pending. Use the node port."
)

_CONFINEMENT = ("seLinuxOptions", "seccompProfile", "appArmorProfile", "windowsOptions")
POD_FIELDS = (
    *("hostPID", "hostIPC", "hostUsers", "shareProcessNamespace", "imagePullSecrets"),
    *(f"securityContext.{name}" for name in (*_CONFINEMENT, "sysctls")),
)
CONTAINER_FIELDS = (
    "volumeDevices",
    *(
        f"securityContext.{name}"
        for name in (*_CONFINEMENT, "capabilities", "privileged", "allowPrivilegeEscalation", "procMount")
    ),
)


def notices(cluster: Cluster, changes: list[Change]) -> Iterator[Message]:
    """Each is given once, by the write that brings it about."""
    for change in changes:
        before = list(_about(cluster, change.old)) if change.old and change.new else []
        if change.new:
            yield from (message for message in _about(cluster, change.new) if message not in before)


def _about(cluster: Cluster, obj: Json) -> Iterator[Message]:
    if kind_id(obj) == autoscalers.KIND:
        yield from about_autoscaler(cluster, obj)
    yield from faults_of(cluster.api, obj)
    yield from unsimulated_in(cluster.api, obj)
    is_balanced = kind_id(obj) == "Service" and obj["spec"].get("type") == "LoadBalancer"
    if is_balanced and not cluster.manager.controllers[LoadBalancerController.name].memory:
        yield Message(NO_LOAD_BALANCER)
    spec = obj["spec"] if kind_id(obj) == "Pod" else dig(pod_template_of(obj), "spec", default={})
    containers = [*spec.get("initContainers", ()), *spec.get("containers", ())]
    for container in containers:
        # If the command is a simulated program, it runs in place of the plain server.
        argv = container.get("command") or container.get("args")
        image = None if argv and cluster.containers.is_common_program(argv[0]) else container.get("image")
        if image and cluster.containers.is_stand_in(image):
            yield say(PLAIN_SERVER, image=image)
    for holder, paths in ((spec, POD_FIELDS), *((container, CONTAINER_FIELDS) for container in containers)):
        yield from (say(NO_EFFECT, field=path) for path in paths if dig(holder, *path.split(".")) is not None)
