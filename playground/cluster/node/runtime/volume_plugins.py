"""Why a volume's plugin cannot mount it. The nodes have no NFS client, and no CSI driver registers with them."""

from playground.cluster.apiserver.reader import Reader
from playground.cluster.node.runtime import host_paths
from playground.cluster.node.runtime.disks import Disks
from playground.cluster.node.runtime.environment import ConfigError
from playground.host.tree import clean
from playground.machinery.core.storage import PROVISIONED_BY, claim_name, find_claim, volume_behind
from playground.machinery.objects import Json, annotations_of, name_of, namespace_of, uid_of

# Kubernetes hands the volumes of these old plugins to CSI drivers.
_MIGRATED = {
    "awsElasticBlockStore": "ebs.csi.aws.com",
    "azureDisk": "disk.csi.azure.com",
    "azureFile": "file.csi.azure.com",
    "cinder": "cinder.csi.openstack.org",
    "gcePersistentDisk": "pd.csi.storage.gke.io",
    "portworxVolume": "pxd.portworx.com",
    "vsphereVolume": "csi.vsphere.vmware.com",
}
_ABSENT = ("cephfs", "fc", "flexVolume", "flocker", "gitRepo", "glusterfs", "iscsi", "quobyte", "rbd", "scaleIO")


def set_up_failure(name: str, why: object) -> str:
    return f'MountVolume.SetUp failed for volume "{name}" : {why}'


def mount_failure(api: Reader, disks: Disks, pod: Json, volume: Json) -> str:
    """The message of a FailedMount event, or none. A hostPath that may be created is created."""
    name, source = volume["name"], volume
    if claim := claim_name(pod, volume):
        if not (bound := volume_behind(api.store, pod, volume)):
            why = f'failed to fetch PVC from API server: persistentvolumeclaims "{claim}" not found'
            why = "PVC is not bound" if find_claim(api.store, namespace_of(pod), claim) else why
            return _unprocessed(name, f"error processing PVC {namespace_of(pod)}/{claim}: {why}")
        if PROVISIONED_BY in annotations_of(bound):
            return ""
        name, source = name_of(bound), bound["spec"]
    if "local" in source and not host_paths.type_at(disks, pod, clean(path := source["local"]["path"])):
        return f'MountVolume.NewMounter initialization failed for volume "{name}" : path "{path}" does not exist'
    if source.keys() & _ABSENT:
        why = f'failed to get Plugin from volumeSpec for volume "{name}" err=no volume plugin matched'
        return _unprocessed(volume["name"], why)
    try:
        _mount(disks, pod, name, source)
    except ConfigError as error:
        return set_up_failure(name, error)
    return ""


def _mount(disks: Disks, pod: Json, name: str, source: Json) -> None:
    if "hostPath" in source:
        host_paths.check(disks, pod, source["hostPath"])
    if nfs := source.get("nfs"):
        target = f"/var/lib/kubelet/pods/{uid_of(pod)}/volumes/kubernetes.io~nfs/{name}"
        raise ConfigError(
            "mount failed: exit status 32\nMounting command: mount\n"
            f"Mounting arguments: -t nfs {nfs['server']}:{nfs['path']} {target}\n"
            f"Output: mount: {target}: unknown filesystem type 'nfs'.\n"
            "       dmesg(1) may have more information after failed mount system call.\n"
        )
    driver = source["csi"]["driver"] if "csi" in source else next(filter(None, map(_MIGRATED.get, source)), None)
    if driver:
        why = f"driver name {driver} not found in the list of registered CSI drivers"
        raise ConfigError(f"kubernetes.io/csi: mounter.SetUpAt failed to get CSI client: {why}")


def _unprocessed(name: str, why: str) -> str:
    lists = f"unmounted volumes=[{name}], unattached volumes=[], failed to process volumes=[{name}]"
    return f"Unable to attach or mount volumes: {lists}: {why}"
