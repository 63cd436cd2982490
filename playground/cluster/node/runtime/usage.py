"""What a container uses of memory and disk, and the limits that the kernel holds it to."""

from collections.abc import Iterator
from fractions import Fraction

from playground.cluster.node.machines.machine import CAPACITY
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.disks import LASTING, VolumeDisk
from playground.cluster.node.runtime.volumes import PROJECTED
from playground.host.filler import space_taken
from playground.host.host import FREE_DISK_BYTES
from playground.host.processes.state import Demand
from playground.host.tree import below
from playground.limits import MIB
from playground.machinery.core.pod_resources import amounts, pod_limits
from playground.machinery.core.pod_spec import all_containers
from playground.machinery.objects import Json, dig
from playground.machinery.quantity import format_quantity
from playground.machinery.responses import ResourceUsage

IDLE_NODE = ResourceUsage(25, 300 * MIB)
"""What a node's own system and kubelet use."""
HEAVY_BYTES = 20 * MIB
"""A node's pods cannot exhaust it unless one of them uses more than this."""
STORAGE = "ephemeral-storage"
_SHARED_MEMORY = "/dev/shm"
_SHARED_MEMORY_BYTES = 64 * MIB


def resources_of(container: Container) -> Json:
    """Those in force, which lag behind the spec during a resize."""
    run, spec = container.run, container.spec
    return run.resources or run.kept_resources or container.state.allocated.get(spec["name"]) or spec["resources"]


def limit_of(container: Container, name: str) -> int:
    """0 if neither it nor its pod has one."""
    holders = (resources_of(container), container.pod["spec"].get("resources", {}))
    return next((amounts(it["limits"])[name] for it in holders if name in it.get("limits", ())), 0)


def demands_of(container: Container) -> Iterator[Demand]:
    run = container.run
    yield from (task.demand for task in (run.process.tasks if run.process else ()))
    yield from (demand for demands in run.guests.values() for demand in demands)


def memory_bytes(container: Container) -> int:
    """The files of a tmpfs count for the container that has written them."""
    own = container.image["memory_mib"] * MIB if container.run.servers else MIB // 2
    name, files = container.spec["name"], container.run.disk.files
    written = (disk for _, disk in empty_dirs(container) if disk.charged_to == name)
    in_files = space_taken(below(files, _SHARED_MEMORY)) + sum(space_taken(disk.files) for disk in written)
    return int(own + in_files + sum(demand.memory_bytes for demand in demands_of(container)))


def is_out_of_memory(container: Container) -> bool:
    """With cgroups v2 the kernel kills all of a container's processes together."""
    run, spec = container.run, container.pod["spec"]
    if not (run.process or run.guests or container.state.volumes or "limits" in resources_of(container)):
        return "resources" in spec and 0 < limit_of(container, "memory") < memory_bytes(container)
    used = memory_bytes(container)
    return 0 < limit_of(container, "memory") < used or exhausts_node(container, used)


def exhausts_node(container: Container, used_bytes: int) -> bool:
    if used_bytes <= HEAVY_BYTES:
        return False
    neighbours = list(map(memory_bytes, on_same_node(container)))
    capacity = capacity_of(container.around.api.find("Node", "", container.machine.name))["memory"]
    return used_bytes >= max(neighbours, default=0) and IDLE_NODE.memory_bytes + sum(neighbours) > capacity


def capacity_of(node: Json | None) -> dict[str, int]:
    return amounts(CAPACITY | dig(node, "status", "capacity", default={}))


def on_same_node(container: Container) -> list[Container]:
    around = container.around
    return [it for pod in around.api.store.pods_on(container.machine.name) for it in around.containers(pod)]


def empty_dirs(container: Container) -> Iterator[tuple[Json, VolumeDisk]]:
    """Its pod's."""
    places = container.state.volumes
    for volume in container.pod["spec"]["volumes"] if places else ():
        if "emptyDir" in volume and volume["name"] in places and places[volume["name"]].disk in container.disks:
            yield volume, container.disks[places[volume["name"]].disk]


def layer_bytes(container: Container) -> int:
    """Its writable layer and its log."""
    run = container.run
    files = space_taken(run.disk.files) - space_taken(below(run.disk.files, _SHARED_MEMORY))
    return files + sum(len(line.text) for line in run.log)


def ephemeral_bytes(of_pod: list[Container]) -> int:
    volumes = (disk for volume, disk in empty_dirs(of_pod[0]) if not is_tmpfs(volume))
    return sum(map(layer_bytes, of_pod)) + sum(space_taken(disk.files) for disk in volumes)


def disk_bytes(containers: list[Container]) -> int:
    """What the containers of one node have written to its disk, apart from the node's own folders."""
    disks = {}
    for container in containers:
        in_memory = {volume["name"] for volume, _ in empty_dirs(container) if is_tmpfs(volume)}
        for name, (disk, _) in container.state.volumes.items():
            is_elsewhere = name in in_memory or disk.startswith(PROJECTED) or disk == LASTING + container.machine.name
            if not is_elsewhere and disk in container.disks:
                disks[disk] = container.disks[disk]
    return sum(map(layer_bytes, containers)) + sum(space_taken(disk.files) for disk in disks.values())


def is_tmpfs(volume: Json) -> bool:
    return bool(volume["emptyDir"].get("medium") == "Memory")


def tmpfs_at(container: Container, path: str) -> tuple[int, int] | None:
    """The size of the file system in memory that holds the path, and how much of it is used."""
    if not (mount := container.mount_at(path)):
        is_shared = f"{path}/".startswith(f"{_SHARED_MEMORY}/")
        used = space_taken(below(container.run.disk.files, _SHARED_MEMORY))
        return (_SHARED_MEMORY_BYTES, used) if is_shared else None
    for volume, disk in empty_dirs(container):
        if disk is mount.disk and is_tmpfs(volume):
            node = container.around.api.find("Node", "", container.machine.name)
            sizes = (capacity_of(node)["memory"], _pod_memory_limit(container.pod), _size_limit(volume))
            return min(filter(None, sizes)), space_taken(disk.files)
    return None


def room_at(container: Container, path: str) -> int:
    if tmpfs := tmpfs_at(container, path):
        return tmpfs[0] - tmpfs[1]
    return FREE_DISK_BYTES - disk_bytes(on_same_node(container)) - space_taken(container.machine.disk.saved)


def storage_excess(of_pod: list[Container]) -> str:
    """Why the pod of these running containers is to be evicted for its own limits, or else nothing."""
    for volume, disk in empty_dirs(of_pod[0]):
        if 0 < _size_limit(volume) < space_taken(disk.files):
            limit = volume["emptyDir"]["sizeLimit"]
            return f'Usage of EmptyDir volume "{volume["name"]}" exceeds the limit "{limit}". '
    pod = of_pod[0].pod
    if not any(STORAGE in it["resources"].get("limits", ()) for it in all_containers(pod["spec"])):
        return ""
    if ephemeral_bytes(of_pod) > (total := pod_limits(pod)[STORAGE]):
        limits = [it["resources"].get("limits", {}).get(STORAGE, "") for it in all_containers(pod["spec"])]
        shown = format_quantity(Fraction(total), next(filter(None, limits)).endswith("i"))
        return f"Pod ephemeral local storage usage exceeds the total limit of containers {shown}. "
    for container in of_pod:
        if 0 < limit_of(container, STORAGE) < layer_bytes(container):
            limit = resources_of(container)["limits"][STORAGE]
            return f'Container {container.spec["name"]} exceeded its local ephemeral storage limit "{limit}". '
    return ""


def concerns_node(of_pod: list[Container]) -> bool:
    """Whether the kubelet may have to evict because of the pod of these running containers."""
    heaviest = max(ephemeral_bytes(of_pod), *map(memory_bytes, of_pod))
    lasting = [disk for disk, _ in of_pod[0].state.volumes.values() if disk.startswith(LASTING)]
    return heaviest > HEAVY_BYTES or bool(lasting and disk_bytes(of_pod) > HEAVY_BYTES) or bool(storage_excess(of_pod))


def _size_limit(volume: Json) -> int:
    return amounts({"size": volume["emptyDir"].get("sizeLimit", "0")})["size"]


def _pod_memory_limit(pod: Json) -> int:
    """A pod has one only if all its containers have."""
    holders = [pod["spec"]] if dig(pod, "spec", "resources", "limits", "memory") else all_containers(pod["spec"])
    return pod_limits(pod)["memory"] if all(dig(it, "resources", "limits", "memory") for it in holders) else 0
