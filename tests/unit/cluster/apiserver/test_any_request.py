"""Random requests, drawn from the schema with mistakes mixed in, are answered and never crash the server."""

import contextlib
import random
from base64 import b64encode

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding

from playground.cluster.kinds import BUILT_IN
from playground.machinery.decoding import normalize
from playground.machinery.errors import StatusError
from playground.machinery.patching.patches import apply_patch

POD_SPEC = {"containers": [{"name": "a", "image": "a"}]}
WORKLOAD = {"selector": {"matchLabels": {"a": "a"}}, "template": {"metadata": {"labels": {"a": "a"}}, "spec": POD_SPEC}}
JOB = {"template": {"spec": POD_SPEC | {"restartPolicy": "Never"}}}
MODES = {"accessModes": ["ReadWriteOnce"]}
EVERY_WRITE = {key: ["*"] for key in ("apiGroups", "apiVersions", "operations", "resources")}
KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
REQUEST = x509.CertificateSigningRequestBuilder(x509.Name.from_rfc4514_string("CN=a")).sign(KEY, None)
NAMES = {"APIService": "a.", "CustomResourceDefinition": "a.a.a", "IPAddress": "10.0.0.1"}
VALID = {
    "CronJob": {"spec": {"schedule": "@daily", "jobTemplate": {"spec": JOB}}},
    "Job": {"spec": JOB},
    "PersistentVolume": {"spec": MODES | {"capacity": {"storage": "1"}, "hostPath": {"path": "/a"}}},
    "PersistentVolumeClaim": {"spec": MODES | {"resources": {"requests": {"storage": "1"}}}},
    "StorageClass": {"provisioner": "a"},
    **{kind: {"roleRef": {"kind": "ClusterRole", "name": "a"}} for kind in ("ClusterRoleBinding", "RoleBinding")},
    "CertificateSigningRequest": {
        "spec": {
            "request": b64encode(REQUEST.public_bytes(Encoding.PEM)).decode(),
            "signerName": "a.a/a",
            "usages": ["any"],
        }
    },
    "HorizontalPodAutoscaler": {
        "spec": {"maxReplicas": 2, "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "a"}}
    },
    "ControllerRevision": {"data": {}},
    "EndpointSlice": {"addressType": "IPv4"},
    "Ingress": {"spec": {"rules": [{}]}},
    "IngressClass": {"spec": {"controller": "a/a"}},
    "Service": {"spec": {"type": "NodePort", "ports": [{"name": "a", "port": 80}]}},
    "APIService": {"spec": {"version": "a", "groupPriorityMinimum": 1, "versionPriority": 1}},
    "CSIStorageCapacity": {"storageClassName": "a"},
    "FlowSchema": {"spec": {"priorityLevelConfiguration": {"name": "a"}}},
    "PodTemplate": {"template": {"spec": POD_SPEC}},
    "PriorityLevelConfiguration": {"spec": {"type": "Exempt"}},
    "ReplicationController": {"spec": {"template": WORKLOAD["template"]}},
    "ResourceSlice": {"spec": {"driver": "a", "nodeName": "a", "pool": {"name": "a", "resourceSliceCount": 1}}},
    "RuntimeClass": {"handler": "a"},
    "ServiceCIDR": {"spec": {"cidrs": ["10.0.0.0/24"]}},
    "ValidatingAdmissionPolicy": {
        "spec": {"matchConstraints": {"resourceRules": [EVERY_WRITE]}, "validations": [{"expression": "true"}]}
    },
    "ValidatingAdmissionPolicyBinding": {"spec": {"policyName": "a", "validationActions": ["Deny"]}},
    "VolumeAttachment": {"spec": {"attacher": "a", "nodeName": "a", "source": {"persistentVolumeName": "a"}}},
    "VolumeAttributesClass": {"driverName": "a", "parameters": {"a": "a"}},
    "CustomResourceDefinition": {
        "spec": {
            "group": "a.a",
            "scope": "Cluster",
            "names": {"plural": "a", "kind": "A"},
            "versions": [
                {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
            ],
        }
    },
    "IPAddress": {"spec": {"parentRef": {"resource": "a", "name": "a"}}},
    "Event": {"involvedObject": {"namespace": "default"}},
    "Pod": {"spec": POD_SPEC | {"schedulingGates": [{"name": "a"}]}},
    **{kind: {"spec": WORKLOAD} for kind in ("DaemonSet", "Deployment", "ReplicaSet", "StatefulSet")},
}
SAMPLES = {
    "string": ["a", "a", "a", "", "A b", "Always", "Exists", "None", "Localhost", "metadata.name"],
    "bool": [True, False],
    "int32": [0, 1, -1, 80],
    "int64": [0, 1, -1, 2**62],
    "Quantity": ["1", "-1", "0.5Gi", 0],
    "IntOrString": [0, 1, "50%", "a"],
    "Time": ["2026-01-01T00:00:00Z", "0001-01-01T00:00:00+01:00"],
    "MicroTime": ["2026-01-01T00:00:00.000000Z"],
    "raw": [{}],
    "float64": [0, 1.5],
}
JUNK = [
    None,
    [],
    {},
    [None],
    [[]],
    "a",
    1.5,
    True,
    {"$patch": "delete"},
    {"$retainKeys": [1]},
    {"$setElementOrder/a": 1},
]


def draw(dice, type_):
    if dice.random() < 0.02:
        return dice.choice(JUNK)
    if type_.form == "struct":
        names = {*dice.choices(list(type_.fields), k=2), *type_.fields.keys() & {"name", "spec"}} - {"metadata"}
        return {name: draw(dice, type_.fields[name].type) for name in sorted(names)}
    if type_.form == "list":
        return [draw(dice, type_.item) for _ in range(dice.randint(1, 2))]
    if type_.form == "map":
        return {dice.choice(["cpu", "a", "a/a", "hugepages-a"]): draw(dice, type_.item)}
    return dice.choice(SAMPLES[type_.form])


@pytest.mark.parametrize("kind", [name for name, kind in BUILT_IN.strategies.items() if "patch" in kind.resource.verbs])
def test_what_is_accepted_is_normalized_and_can_be_listed(client, kind):
    dice, type_ = random.Random(kind), BUILT_IN.get(kind).schema
    valid = VALID.get(kind, {}) | {"metadata": {"name": "b"}}
    accepted = [client.create(kind, "default", valid | {"metadata": {"name": (name := NAMES.get(kind, "a"))}})]
    for _ in range(100):
        body = draw(dice, type_)
        with contextlib.suppress(StatusError):
            accepted.append(client.create(kind, "default", apply_patch(type_, valid, body, "strategic"), dry_run=True))
        for patch in (body, {"metadata": draw(dice, type_.fields["metadata"].type)}):
            patch_type, subresource = dice.choice(["strategic", "merge"]), dice.choice(["", "", "", "status"])
            with contextlib.suppress(StatusError):
                accepted.append(
                    client.patch(kind, "default", name, patch, patch_type, subresource=subresource, dry_run=True)
                )
    assert len(accepted) > 1
    assert all(normalize(type_, obj) == obj for obj in accepted)
    strategy = BUILT_IN.strategies[kind]
    assert all(len(strategy.row(obj, client.now_ms)) == len(strategy.columns) for obj in accepted)
