"""Mirror pods: how the API shows the pods that a kubelet runs from its own manifests."""

import hashlib
import json

from playground.machinery.core.well_known import MIRROR_ANNOTATION
from playground.machinery.objects import Json, name_of, uid_of


def mirror_name(manifest: Json, node_name: str) -> str:
    return f"{name_of(manifest)}-{node_name}"


def mirror_pod(manifest: Json, node: Json) -> Json:
    digest = hashlib.blake2b(json.dumps(manifest, sort_keys=True).encode(), digest_size=16).hexdigest()
    metadata = {
        "name": mirror_name(manifest, name_of(node)),
        "annotations": {
            "kubernetes.io/config.hash": digest,
            MIRROR_ANNOTATION: digest,
            "kubernetes.io/config.seen": node["metadata"]["creationTimestamp"].replace("Z", ".000000000Z"),
            "kubernetes.io/config.source": "file",
        },
        "ownerReferences": [
            {"apiVersion": "v1", "kind": "Node", "name": name_of(node), "uid": uid_of(node), "controller": True}
        ],
    }
    spec = {"nodeName": name_of(node), "tolerations": [{"operator": "Exists", "effect": "NoExecute"}]}
    return manifest | {"metadata": manifest["metadata"] | metadata, "spec": manifest["spec"] | spec}
