import base64

from playground.cluster.apiserver.strategy import NONE, Strategy, age_of, columns
from playground.machinery import field
from playground.machinery.core.signing_requests import (
    APPROVED,
    DENIED,
    FAILED,
    certificate_of,
    conditions_of,
    has_condition,
    summary_of,
)
from playground.machinery.field import Errors
from playground.machinery.go.durations import human_duration
from playground.machinery.go.golang import quote
from playground.machinery.names import dns_label_errors, dns_subdomain_errors, path_segment_errors
from playground.machinery.objects import Json, name_of
from playground.machinery.pki import certificates

_USAGES = (
    *("any", "cert sign", "client auth", "code signing", "content commitment", "crl sign", "data encipherment"),
    *("decipher only", "digital signature", "email protection", "encipher only", "ipsec end system", "ipsec tunnel"),
    *("ipsec user", "key agreement", "key encipherment", "microsoft sgc", "netscape sgc", "ocsp signing", "s/mime"),
    *("server auth", "signing", "timestamping"),
)
_FEWEST_SECONDS = 600
_SIGNER = "spec.signerName"


class CertificateSigningRequest(Strategy):
    columns = columns("NAME", "AGE", "SIGNERNAME", "REQUESTOR", "REQUESTEDDURATION", "CONDITION")
    subresources = ("status", "approval")
    selectable_fields = dict.fromkeys([_SIGNER], "")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        spec = obj["spec"]
        duration = human_duration(spec["expirationSeconds"] * 1000) if "expirationSeconds" in spec else NONE
        return [
            name_of(obj),
            age_of(obj, now_ms),
            spec["signerName"],
            spec.get("username", ""),
            duration,
            summary_of(obj),
        ]

    def name_errors(self, name: str) -> list[str]:
        return path_segment_errors(name)

    def prepare_for_update(self, obj: Json, old: Json) -> None:
        obj["spec"] = old["spec"]

    def validate(self, obj: Json) -> Errors:
        spec = obj["spec"]
        if problem := _request_error(base64.b64decode(spec.get("request") or "")):
            yield field.invalid("spec.request", spec.get("request"), problem)
        if not (usages := spec.get("usages") or []):
            yield field.required("spec.usages")
        for index, usage in enumerate(usages):
            yield from field.one_of(f"spec.usages[{index}]", usage, _USAGES)
            if usage in usages[:index]:
                yield field.duplicate(f"spec.usages[{index}]", usage)
        yield from _signer_errors(spec.get("signerName", ""))
        if (seconds := spec.get("expirationSeconds", _FEWEST_SECONDS)) < _FEWEST_SECONDS:
            why = "may not specify a duration less than 600 seconds (10 minutes)"
            yield field.invalid("spec.expirationSeconds", seconds, why)

    def written_through(self, subresource: str, obj: Json, old: Json) -> Json:
        status = {key: value for key, value in old["status"].items() if key != "conditions"}
        return {"status": status | ({"conditions": listed} if (listed := conditions_of(obj)) else {})}

    def validate_subresource(self, subresource: str, obj: Json, old: Json) -> Errors:
        yield from _condition_errors(obj, old)

    def validate_status_update(self, obj: Json, old: Json) -> Errors:
        content = certificate_of(obj)
        if content and content != certificate_of(old) and not certificates.load(content):
            why = "must contain at least one CERTIFICATE PEM block"
            yield field.invalid("status.certificate", "<certificate data>", why)
        yield from _condition_errors(obj, old)
        for kind in APPROVED, DENIED:
            new, before = ([it for it in conditions_of(each) if it.get("type") == kind] for each in (obj, old))
            if len(new) >= len(before) and new != before:
                change = "modify" if len(new) == len(before) else "add"
                yield field.forbidden(
                    "status.conditions", f"updates may not {change} a condition of type {quote(kind)}"
                )
        if certificate_of(old) not in (b"", content):
            yield field.forbidden("status.certificate", "updates may not modify existing certificate content")


def _request_error(content: bytes) -> str:
    kind, der = next(iter(certificates.blocks(content)), ("", b""))
    if kind != "CERTIFICATE REQUEST":
        return "PEM block type must be CERTIFICATE REQUEST"
    if not (request := certificates.request_from_der(der)):
        return "asn1: syntax error: data truncated"
    return "" if request.is_signature_valid else "crypto/rsa: verification error"


def _signer_errors(name: str) -> Errors:
    domain, slash, path = name.partition("/")
    if name == "kubernetes.io/legacy-unknown":
        yield field.invalid(_SIGNER, name, "the legacy signerName is not allowed via this API version")
    elif not name:
        yield field.required(_SIGNER)
    elif not slash or "/" in path:
        why = "must be a fully qualified domain and path of the form 'example.com/signer-name'"
        yield field.invalid(_SIGNER, name, why)
    else:
        for whole, check in (domain, dns_label_errors), (path, dns_subdomain_errors):
            label = next((label for label in whole.split(".") if check(label)), None)
            whys = () if label is None else (f"validating label {quote(label)}: {why}" for why in check(label))
            yield from field.each_invalid(_SIGNER, whole, whys)
            if check is dns_label_errors and "." not in domain:
                yield field.invalid(_SIGNER, domain, "should be a domain with at least two segments separated by dots")


def _condition_errors(obj: Json, old: Json) -> Errors:
    seen: list[str] = []
    for index, condition in enumerate(conditions_of(obj)):
        path, kind = f"status.conditions[{index}]", condition.get("type", "")
        if not kind:
            yield field.required(f"{path}.type")
        if not condition.get("status"):
            yield field.required(f"{path}.status")
        else:
            allowed = ("True",) if kind in (APPROVED, DENIED, FAILED) else ("False", "True", "Unknown")
            yield from field.one_of(f"{path}.status", condition["status"], allowed)
        if kind in (APPROVED, DENIED) and {APPROVED, DENIED} <= {kind, *seen}:
            yield field.invalid(f"{path}.type", kind, "Approved and Denied conditions are mutually exclusive")
        if kind in seen:
            yield field.duplicate(f"{path}.type", kind)
        seen.append(kind)
    for kind in APPROVED, DENIED, FAILED:
        if has_condition(old, kind) and kind not in seen:
            yield field.forbidden("status.conditions", f"updates may not remove a condition of type {quote(kind)}")
