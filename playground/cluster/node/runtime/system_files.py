"""The files that a container starts with: its image's, and those that the kubelet adds."""

from playground.cluster.network import pod_files
from playground.cluster.node.images.contents import files_of
from playground.cluster.node.machines.machine import Machine
from playground.host.tree import FOLDER, Tree, file_entry, with_folders
from playground.machinery.objects import Json


def standard_files(
    pod: Json, machine: Machine, dns: pod_files.ClusterDns, image: Json, working_dir: str, mount_points: list[str]
) -> Tree:
    texts = {"hostname": f"{pod_files.host_name_of(pod, dns)}\n", "resolv.conf": pod_files.resolver_file(pod, dns)}
    on_node = machine.read("/etc/hosts") if pod["spec"].get("hostNetwork") else None
    texts["hosts"] = pod_files.hosts_file(pod, (on_node or b"").decode(errors="replace"), dns)
    folders = with_folders(dict.fromkeys(filter(None, (working_dir.rstrip("/"), *mount_points)), FOLDER))
    return {**folders, **files_of(image), **{f"/etc/{name}": file_entry(text.encode()) for name, text in texts.items()}}
