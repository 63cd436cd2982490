"""What the kernel tells a container about its machine and its mounts."""

from collections.abc import Iterator

from playground.cluster.node.runtime.container import Container
from playground.machinery.objects import dig
from playground.machinery.quantity import milli

_SYSCTLS = {
    "kernel.shm_rmid_forced": "0",
    "net.core.somaxconn": "4096",
    "net.ipv4.ip_forward": "1",
    "net.ipv4.ip_local_port_range": "32768\t60999",
    "net.ipv4.ip_unprivileged_port_start": "0",
    "net.ipv4.ping_group_range": "0\t2147483647",
    "net.ipv4.tcp_keepalive_time": "7200",
    "net.ipv4.tcp_syncookies": "1",
}


def kernel_files(container: Container) -> dict[str, str]:
    """Memory and processors are the node's, whatever the container's limits."""
    node = container.around.api.find("Node", "", container.pod["spec"]["nodeName"])
    kib = milli(dig(node, "status", "capacity", "memory", default=0)) // 1000 // 1024
    cores = milli(dig(node, "status", "capacity", "cpu", default=1)) // 1000
    memory = {"MemTotal": kib, "MemFree": kib // 2, "MemAvailable": kib * 3 // 4, "SwapTotal": 0, "SwapFree": 0}
    sysctls = _SYSCTLS | {"kernel.hostname": container.name} | container.sysctls
    return {
        "/cpuinfo": "".join(f"processor\t: {number}\n\n" for number in range(min(cores, 256))),
        "/meminfo": "".join(f"{name + ':':15} {size:8} kB\n" for name, size in memory.items()),
        "/mounts": "".join(f"{line} 0 0\n" for line in _mounts(container)),
        "/version": f"Linux version {dig(node, 'status', 'nodeInfo', 'kernelVersion', default='')}\n",
        **{f"/sys/{name.replace('.', '/')}": f"{value}\n" for name, value in sysctls.items()},
    }


def _mounts(container: Container) -> Iterator[str]:
    own = "ro" if container.is_read_only else "rw"
    yield f"overlay / overlay {own},relatime"
    yield "proc /proc proc rw,nosuid,nodev,noexec,relatime"
    yield "tmpfs /dev tmpfs rw,nosuid,size=65536k,mode=755"
    in_memory = {
        volume["name"]
        for volume in container.pod["spec"].get("volumes", ())
        if dig(volume, "emptyDir", "medium") == "Memory" or {"secret", "projected", "downwardAPI"} & volume.keys()
    }
    names = {mount["mountPath"].rstrip("/"): mount["name"] for mount in container.spec.get("volumeMounts", ())}
    for mount in container.volume_mounts:
        device, kind = ("tmpfs", "tmpfs") if names.get(mount.path) in in_memory else ("/dev/sda1", "ext4")
        yield f"{device} {mount.path} {kind} {'ro' if mount.read_only else 'rw'},relatime"
    for name in ("hosts", "hostname", "resolv.conf"):
        yield f"/dev/sda1 /etc/{name} ext4 {'rw' if name == 'hosts' else own},relatime"
    yield "shm /dev/shm tmpfs rw,nosuid,nodev,noexec,relatime,size=65536k"
