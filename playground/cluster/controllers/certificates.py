"""Approves the kubelets' signing requests, signs those for Kubernetes' own signers, and deletes old ones."""

import base64
from collections.abc import Iterator

from cryptography import x509

from playground.cluster.apiserver.store import Change
from playground.cluster.auth import rbac
from playground.cluster.auth.users import User
from playground.cluster.control_loop.controller import Controller
from playground.machinery.clock import SECOND_MS, parse_timestamp
from playground.machinery.core import signing_requests
from playground.machinery.core.signing_requests import (
    APPROVED,
    CLIENT_SIGNER,
    DENIED,
    FAILED,
    KIND,
    KUBELET_CLIENT_SIGNER,
    KUBELET_SERVING_SIGNER,
    conditions_of,
    has_condition,
)
from playground.machinery.objects import Json, name_of, uid_of
from playground.machinery.pki import certificates, keys
from playground.machinery.pki.certificates import CLIENT_AUTH, SERVER_AUTH, Authority, Request
from playground.machinery.pki.kubeadm import BACKDATE_MS, NODE_PREFIX, NODES
from playground.machinery.policy_rules import Permission

HOUR_MS = 3600 * SECOND_MS
_SHORT_LIVED_MS = 8 * HOUR_MS
_SIGNERS = (CLIENT_SIGNER, KUBELET_CLIENT_SIGNER, KUBELET_SERVING_SIGNER)
_PURPOSES = {"client auth": CLIENT_AUTH, "server auth": SERVER_AUTH}
_NAME_KINDS: dict[str, type[x509.GeneralName]] = {
    "DNS": x509.DNSName,
    "Email": x509.RFC822Name,
    "IP": x509.IPAddress,
    "URI": x509.UniformResourceIdentifier,
}


class CertificateController(Controller):
    name = "certificate-controller"
    watches = (KIND,)

    def keys(self, change: Change) -> Iterator[str]:
        if change.new:
            yield name_of(change.new)

    def reconcile(self, key: str) -> int | None:
        obj = self.api.find(KIND, "", key)
        if not obj or not (request := signing_requests.request_of(obj)):
            return None
        if self.api.clock.now_ms >= (end_ms := _end_ms(obj)):
            self.api.delete(KIND, "", key)
            return None
        if signing_requests.certificate_of(obj) or has_condition(obj, DENIED) or has_condition(obj, FAILED):
            return end_ms
        signer = obj["spec"]["signerName"]
        if not has_condition(obj, APPROVED):
            if signer == KUBELET_CLIENT_SIGNER:
                self._approve(obj, request)
        elif signer in _SIGNERS and (authority := self.api.server.authorities.signer()):
            self._sign(obj, request, authority)
        return end_ms

    def _approve(self, obj: Json, request: Request) -> None:
        spec = obj["spec"]
        user = User(spec.get("username", ""), tuple(spec.get("groups", ())))
        is_own = user.name == certificates.common_name(request.subject)
        for subresource, whose in [("selfnodeclient", "self kubelet")] * is_own + [("nodeclient", "kubelet")]:
            right = Permission("create", "certificates.k8s.io", f"certificatesigningrequests/{subresource}", "")
            if not _objection(obj, request) and rbac.decide(self.api, user, "", right).allowed:
                message = f"Auto approving {whose} client certificate after SubjectAccessReview."
                self._add_condition(obj, APPROVED, "AutoApproved", message)
                return

    def _sign(self, obj: Json, request: Request, authority: Authority) -> None:
        if objection := _objection(obj, request):
            self._add_condition(obj, FAILED, "SignerValidationFailure", objection)
            return
        spec, now_ms, issuer = obj["spec"], self.api.clock.now_ms, authority.certificate
        longest_ms = self.api.server.authorities.longest_life_ms()
        life_ms = min(spec.get("expirationSeconds", longest_ms) * SECOND_MS, longest_ms)
        end_ms = min(now_ms + life_ms - BACKDATE_MS * (life_ms >= _SHORT_LIVED_MS), certificates.end_ms(issuer))
        usages = [usage.replace(" ", "_") for usage in spec["usages"] if usage not in _PURPOSES]
        purposes = [_PURPOSES[usage] for usage in spec["usages"] if usage in _PURPOSES]
        listed = certificates.extension(request, x509.SubjectAlternativeName) or ()
        names = [name for kind in _NAME_KINDS.values() for name in listed if isinstance(name, kind)]
        certificate = certificates.sign(
            certificates.as_go_writes(request.subject),
            certificates.public_key_of(request),
            issuer.subject,
            authority.key,
            keys.number_from(uid_of(obj), 128) + 1,
            (now_ms - BACKDATE_MS, end_ms),
            certificates.go_extensions(usages, purposes, names, issuer),
        )
        self.api.update_status(
            obj, obj["status"] | {"certificate": base64.b64encode(certificates.pem(certificate)).decode()}
        )

    def _add_condition(self, obj: Json, kind: str, reason: str, message: str) -> None:
        times = dict.fromkeys(("lastUpdateTime", "lastTransitionTime"), self.api.clock.timestamp())
        condition = {"type": kind, "status": "True", "reason": reason, "message": message} | times
        self.api.update_status(obj, obj["status"] | {"conditions": [*conditions_of(obj), condition]})


def _end_ms(obj: Json) -> int:
    """The cleaner looks once an hour, so this is the latest time at which it would find the request too old."""
    is_issued = bool(signing_requests.certificate_of(obj))
    endings = (
        it for it in conditions_of(obj) if it["type"] in (DENIED, FAILED) or (is_issued and it["type"] == APPROVED)
    )
    created = obj["metadata"]["creationTimestamp"]
    if ending := next(endings, None):
        return parse_timestamp(ending.get("lastUpdateTime") or created) + 2 * HOUR_MS
    return parse_timestamp(created) + 25 * HOUR_MS


def _objection(obj: Json, request: Request) -> str:
    """Why its signer will not sign it, or nothing."""
    signer, usages = obj["spec"]["signerName"], obj["spec"]["usages"]
    if signer == CLIENT_SIGNER:
        unfit = [usage for usage in usages if usage not in ("digital signature", "key encipherment", "client auth")]
        if unfit:
            return f"invalid usage for client certificate: {unfit[0]}"
        return "" if "client auth" in usages else "missing required usage for client certificate: client auth"
    is_serving = signer == KUBELET_SERVING_SIGNER
    if certificates.organizations(request.subject) != [NODES]:
        return "subject organization is not system:nodes"
    present = [word for word, kind in _NAME_KINDS.items() if certificates.alternative_names(request, kind)]
    if is_serving and not {"DNS", "IP"} & set(present):
        return "DNS or IP subjectAltName is required"
    if unfit := [word for word in present if not is_serving or word in ("Email", "URI")]:
        return f"{unfit[0].replace('Email', 'email')} subjectAltNames are not allowed"
    if not certificates.common_name(request.subject).startswith(NODE_PREFIX):
        return "subject common name does not begin with system:node:"
    needed = {"digital signature", "key encipherment", "server auth" if is_serving else "client auth"}
    return "" if {*usages, "key encipherment"} == needed else f"usages did not match [{' '.join(sorted(needed))}]"
