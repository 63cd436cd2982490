"""For each source of a volume: what `describe` prints as its type, and the label of each field that it shows."""


def _labels(*fields: str, **labelled: str) -> dict[str, str]:
    """A label is its field's name with a capital, unless another is given; a given one comes first."""
    plain = {field: "FSType" if field == "fsType" else field[0].upper() + field[1:] for field in fields}
    return {f"{label}:": field for field, label in (labelled | plain).items()}


SOURCES: dict[str, tuple[str, dict[str, str]]] = {
    "emptyDir": ("EmptyDir (a temporary directory that shares a pod's lifetime)", _labels("medium", "sizeLimit")),
    "hostPath": ("HostPath (bare host directory volume)", _labels(path="Path", type="HostPathType")),
    "configMap": ("ConfigMap (a volume populated by a ConfigMap)", _labels("name", "optional")),
    "secret": ("Secret (a volume populated by a Secret)", _labels("secretName", "optional")),
    "persistentVolumeClaim": (
        "PersistentVolumeClaim (a reference to a PersistentVolumeClaim in the same namespace)",
        _labels("claimName", "readOnly"),
    ),
    "downwardAPI": ("DownwardAPI (a volume populated by information about the pod)", {}),
    "projected": ("Projected (a volume that contains injected data from multiple sources)", {}),
    "ephemeral": (
        "EphemeralVolume (an inline specification for a volume that gets created and deleted with the pod)",
        {},
    ),
    "csi": ("CSI (a Container Storage Interface (CSI) volume source)", _labels("driver", "fsType", "readOnly")),
    "nfs": ("NFS (an NFS mount that lasts the lifetime of a pod)", _labels("server", "path", "readOnly")),
    "gcePersistentDisk": (
        "GCEPersistentDisk (a Persistent Disk resource in Google Compute Engine)",
        _labels("fsType", "partition", "readOnly", pdName="PDName"),
    ),
    "awsElasticBlockStore": (
        "AWSElasticBlockStore (a Persistent Disk resource in AWS)",
        _labels("volumeID", "fsType", "partition", "readOnly"),
    ),
    "gitRepo": (
        "GitRepo (a volume that is pulled from git when the pod is created)",
        _labels("repository", "revision"),
    ),
    "iscsi": (
        "ISCSI (an ISCSI Disk resource that is attached to a kubelet's host machine and then exposed to the pod)",
        _labels(targetPortal="TargetPortal", iqn="IQN", lun="Lun")
        | {"ISCSIInterface": "iscsiInterface"}
        | _labels("fsType", "readOnly", "portals")
        | _labels(
            "secretRef", "initiatorName", chapAuthDiscovery="DiscoveryCHAPAuth", chapAuthSession="SessionCHAPAuth"
        ),
    ),
    "glusterfs": (
        "Glusterfs (a Glusterfs mount on the host that shares a pod's lifetime)",
        _labels("path", "readOnly", endpoints="EndpointsName"),
    ),
    "rbd": (
        "RBD (a Rados Block Device mount on the host that shares a pod's lifetime)",
        _labels("fsType", monitors="CephMonitors", image="RBDImage")
        | _labels("keyring", "secretRef", "readOnly", pool="RBDPool", user="RadosUser"),
    ),
    "quobyte": (
        "Quobyte (a Quobyte mount on the host that shares a pod's lifetime)",
        _labels("registry", "volume", "readOnly"),
    ),
    "azureDisk": (
        "AzureDisk (an Azure Data Disk mount on the host and bind mount to the pod)",
        _labels("diskName", "diskURI", "kind", "fsType", "cachingMode", "readOnly"),
    ),
    "azureFile": (
        "AzureFile (an Azure File Service mount on the host and bind mount to the pod)",
        _labels("secretName", "shareName", "readOnly"),
    ),
    "vsphereVolume": (
        "vSphereVolume (a Persistent Disk resource in vSphere)",
        _labels("volumePath", "fsType", "storagePolicyName"),
    ),
    "cinder": (
        "Cinder (a Persistent Disk resource in OpenStack)",
        _labels("volumeID", "fsType", "readOnly", "secretRef"),
    ),
    "photonPersistentDisk": (
        "PhotonPersistentDisk (a Persistent Disk resource in photon platform)",
        _labels("pdID", "fsType"),
    ),
    "portworxVolume": ("PortworxVolume (a Portworx Volume resource)", _labels("volumeID")),
    "scaleIO": (
        "ScaleIO (a persistent volume backed by a block device in ScaleIO)",
        _labels("gateway", "system")
        | _labels(protectionDomain="Protection Domain", storagePool="Storage Pool", storageMode="Storage Mode")
        | _labels("volumeName", "fsType", "readOnly"),
    ),
    "cephfs": (
        "CephFS (a CephFS mount on the host that shares a pod's lifetime)",
        _labels("monitors", "path", "user", "secretFile", "secretRef", "readOnly"),
    ),
    "storageos": (
        "StorageOS (a StorageOS Persistent Disk resource)",
        _labels("volumeName", "volumeNamespace", "fsType", "readOnly"),
    ),
    "fc": ("FC (a Fibre Channel disk)", _labels("fsType", "readOnly", targetWWNs="TargetWWNs", lun="LUN")),
    "flexVolume": (
        "FlexVolume (a generic volume resource that is provisioned/attached using an exec based plugin)",
        _labels("driver", "fsType", "secretRef", "readOnly", "options"),
    ),
    "flocker": (
        "Flocker (a Flocker volume mounted by the Flocker agent)",
        _labels("datasetName", "datasetUUID"),
    ),
}
