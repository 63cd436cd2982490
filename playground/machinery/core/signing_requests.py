"""Reading a CertificateSigningRequest."""

import base64

from playground.machinery.objects import Json, dig
from playground.machinery.pki import certificates
from playground.machinery.pki.certificates import Request

KIND = "CertificateSigningRequest"
CLIENT_SIGNER = "kubernetes.io/kube-apiserver-client"
KUBELET_CLIENT_SIGNER = "kubernetes.io/kube-apiserver-client-kubelet"
KUBELET_SERVING_SIGNER = "kubernetes.io/kubelet-serving"
APPROVED, DENIED, FAILED = "Approved", "Denied", "Failed"


def request_of(obj: Json) -> Request | None:
    return certificates.load_request(base64.b64decode(obj["spec"].get("request") or ""))


def conditions_of(obj: Json) -> list[Json]:
    return list(dig(obj, "status", "conditions", default=()))


def has_condition(obj: Json, kind: str) -> bool:
    return any(it.get("type") == kind for it in conditions_of(obj))


def certificate_of(obj: Json) -> bytes:
    return base64.b64decode(dig(obj, "status", "certificate", default=""))


def summary_of(obj: Json) -> str:
    decision = next((kind for kind in (DENIED, APPROVED) if has_condition(obj, kind)), "Pending")
    return ",".join([decision, *[FAILED] * has_condition(obj, FAILED), *["Issued"] * bool(certificate_of(obj))])
