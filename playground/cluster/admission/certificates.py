"""Who asks for a certificate, who may approve or sign one, and for whom none is made."""

from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.cluster.auth import rbac
from playground.cluster.auth.users import MASTERS
from playground.machinery.core.signing_requests import CLIENT_SIGNER, KIND, conditions_of, request_of
from playground.machinery.go.golang import quote
from playground.machinery.pki import certificates
from playground.machinery.policy_rules import Permission


class Certificates(AdmissionPlugin):
    """Kubernetes' CertificateApproval, CertificateSigning and CertificateSubjectRestriction."""

    on_create = on_update = on_status = (KIND,)

    def mutate(self, api: Reader, write: Attributes) -> None:
        if write.operation == "create" and (user := write.request.user):
            for key in "username", "uid", "groups", "extra":
                write.obj["spec"].pop(key, None)
            write.obj["spec"] |= user.info
        for condition in conditions_of(write.obj) if write.subresource else ():
            for key in "lastUpdateTime", "lastTransitionTime":
                condition[key] = condition.get(key) or api.clock.timestamp()

    def validate(self, api: Reader, write: Attributes) -> None:
        signer, user = write.obj["spec"]["signerName"], write.request.user
        if write.operation == "create":
            request = request_of(write.obj)
            if signer == CLIENT_SIGNER and request and MASTERS in certificates.organizations(request.subject):
                raise write.forbidden(f"use of {CLIENT_SIGNER} signer with system:masters group is not allowed")
        elif user and write.old and write.subresource:
            verb = "approve" if write.subresource == "approval" else "sign"
            names = signer, f"{signer.partition('/')[0]}/*"
            rights = (Permission(verb, write.resource.group, "signers", name) for name in names)
            is_unchanged = verb == "sign" and write.obj.get("status") == write.old["status"]
            if not is_unchanged and not any(rbac.decide(api, user, "", right).allowed for right in rights):
                raise write.forbidden(f"user not permitted to {verb} requests with signerName {quote(signer)}")
