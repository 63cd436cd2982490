"""CoreDNS and kube-proxy, which read no configuration then. They get their volumes, and go on as they ran."""

from collections.abc import Iterator
from typing import Any

Data = dict[str, Any]
_COREFILE = """\
.:53 {
    errors
    health
    ready
    kubernetes cluster.local in-addr.arpa ip6.arpa {
       pods insecure
       fallthrough in-addr.arpa ip6.arpa
       ttl 30
    }
    prometheus :9153
    forward . /etc/resolv.conf
    reload
}
"""
# By container: its volume's name and where that is mounted. The ConfigMap is named as the container is.
_VOLUMES = {"coredns": ("config-volume", "/etc/coredns"), "kube-proxy": ("kube-proxy", "/var/lib/kube-proxy")}
_TEMPLATES = {"Deployment": "spec", "ReplicaSet": "spec", "DaemonSet": "spec", "ControllerRevision": "data"}


def migrate(cluster: Data) -> None:
    """After the containers' own migration."""
    for obj in cluster["objects"]:
        spec = _pod_spec(obj)
        for container in spec.get("containers", ()):
            if (name := container["name"]) in _VOLUMES and f"/{name}:" in container.get("image", ""):
                volume, path = _VOLUMES[name]
                container.setdefault("volumeMounts", []).insert(0, {"mountPath": path, "name": volume})
                spec.setdefault("volumes", []).insert(
                    0, {"configMap": {"defaultMode": 0o644, "name": name}, "name": volume}
                )
                if obj["kind"] == "Pod" and cluster["containers"]:
                    _go_on(cluster, f"kube-system/{obj['metadata']['name']}", name)


def _pod_spec(obj: Data) -> Data:
    if obj["metadata"].get("namespace") != "kube-system":
        return {}
    if obj["kind"] not in _TEMPLATES:
        return obj["spec"] if obj["kind"] == "Pod" else {}
    holder = obj.get("data", {}) if _TEMPLATES[obj["kind"]] == "data" else obj
    spec: Data = holder.get("spec", {}).get("template", {}).get("spec", {})
    return spec


def _go_on(cluster: Data, key: str, name: str) -> None:
    """The kubelet mounts the volume when it next looks at the pod, which a change to the ConfigMap makes it do."""
    if not (record := cluster["containers"]["pods"].get(key)):
        return
    topic = f"ConfigMap/kube-system/{name}"
    record.setdefault("topics", []).append(topic)
    record["refresh_ms"] = cluster["now_ms"]
    cluster["containers"]["watchers"].setdefault(topic, []).append(key)
    for server in _servers(record, name):
        server["daemon"] = name
        if name == "coredns":
            server |= {"config": _COREFILE, "ports": [53, 8080, 8181, 9153]}


def _servers(record: Data, name: str) -> Iterator[Data]:
    container = record.get("containers", {}).get(name, {})
    return (server for run in ("run", "previous") for server in container.get(run, {}).get("servers", ()))
