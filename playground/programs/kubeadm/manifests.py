"""The static pods of a control plane, as its configuration has them."""

import re
from collections.abc import Sequence

from playground.cluster.client.machines import MANIFESTS, texts_of
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.manifests.yaml import load_value
from playground.machinery.objects import Json, clone, condition_of, dig
from playground.programs.kubeadm.call import KubeadmCall
from playground.programs.kubeadm.configuration import ClusterConfiguration

COMPONENTS = ("kube-apiserver", "kube-controller-manager", "kube-scheduler")
PORTS = {"etcd": 2379, "kube-apiserver": 6443, "kube-controller-manager": 10257, "kube-scheduler": 10259}
_SECTIONS = {
    "etcd": "etcd.local",
    "kube-apiserver": "apiServer",
    "kube-controller-manager": "controllerManager",
    "kube-scheduler": "scheduler",
}


def path_of(component: str) -> str:
    return f"{MANIFESTS}/{component}.yaml"


def manifest(call: KubeadmCall, config: ClusterConfiguration, component: str, peers: Sequence[str] = ()) -> bytes:
    """`peers` are the other members of an etcd that this one joins, as NAME=URL."""
    machine = call.machine
    values = {"name": machine.name, "address": machine.address, "version": config.version}
    text = re.sub(
        r"\{(name|address|version)\}", lambda place: values[place[1]], texts_of("control-plane")[path_of(component)]
    )
    if component == "etcd":
        text = text.replace("/var/lib/etcd", config.data["etcd"]["local"]["dataDir"])
    pod: Json = clone(load_value(text, call.program.host.limits))
    (container,), section = pod["spec"]["containers"], dig(config.data, *_SECTIONS[component].split("."))
    flags = dict(word.removeprefix("--").partition("=")[::2] for word in container["command"][1:])
    if peers:
        flags |= {"initial-cluster": ",".join([*peers, flags["initial-cluster"]]), "initial-cluster-state": "existing"}
    if component == "kube-controller-manager":
        flags |= {
            "cluster-name": config.data["clusterName"],
            "cluster-cidr": config.data["networking"].get("podSubnet", ""),
        }
        for name in (
            () if flags["cluster-cidr"] else ("allocate-node-cidrs", "cluster-cidr", "service-cluster-ip-range")
        ):
            del flags[name]
    flags |= {it["name"]: it["value"] for it in section.get("extraArgs", ())}
    container["command"] = [component, *(f"--{name}={value}" for name, value in sorted(flags.items()))]
    for volume in section.get("extraVolumes", ()):
        mount = {"name": volume["name"], "mountPath": volume["mountPath"]}
        container["volumeMounts"].append(mount | ({"readOnly": True} if volume.get("readOnly") else {}))
        pod["spec"]["volumes"].append(
            {"name": volume["name"], "hostPath": {"path": volume["hostPath"], "type": volume.get("pathType", "")}}
        )
    return to_yaml(pod).encode()


def write_etcd(call: KubeadmCall, config: ClusterConfiguration) -> None:
    call.say("etcd", f'Creating static Pod manifest for local etcd in "{MANIFESTS}"')
    call.write(path_of("etcd"), manifest(call, config, "etcd"))


def write_components(call: KubeadmCall, config: ClusterConfiguration, components: Sequence[str] = COMPONENTS) -> None:
    call.say("control-plane", f'Using manifest folder "{MANIFESTS}"')
    for component in components:
        call.say("control-plane", f'Creating static Pod manifest for "{component}"')
        call.write(path_of(component), manifest(call, config, component))


def is_healthy(call: KubeadmCall, component: str, since_ms: int = 0) -> bool:
    """Whether it has started since then, and passes its probes."""
    return any(
        it.name == component
        and it.ended_ms is None
        and it.started_ms >= since_ms
        and it.listening
        and dig(condition_of(it.pod, "ContainersReady"), "status") == "True"
        for it in call.machines.runtime(call.machine.name).containers()
    )
