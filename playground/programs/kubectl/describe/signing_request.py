"""`kubectl describe csr`"""

from cryptography import x509
from cryptography.x509.oid import NameOID

from playground.machinery.core.signing_requests import request_of, summary_of
from playground.machinery.go.durations import human_duration
from playground.machinery.objects import Json, annotations_of, labels_of, name_of
from playground.machinery.pki import certificates
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import Lines

_SUBJECT = {
    "Organization": NameOID.ORGANIZATION_NAME,
    "Organizational Unit": NameOID.ORGANIZATIONAL_UNIT_NAME,
    "Country": NameOID.COUNTRY_NAME,
    "Locality": NameOID.LOCALITY_NAME,
    "Province": NameOID.STATE_OR_PROVINCE_NAME,
    "StreetAddress": NameOID.STREET_ADDRESS,
    "PostalCode": NameOID.POSTAL_CODE,
}
_NAMES: dict[str, type[x509.GeneralName]] = {
    "DNS Names": x509.DNSName,
    "Email Addresses": x509.RFC822Name,
    "URIs": x509.UniformResourceIdentifier,
    "IP Addresses": x509.IPAddress,
}


def describe(obj: Json, surroundings: Surroundings) -> Lines:
    spec, request = obj["spec"], request_of(obj)
    assert request
    yield f"Name:\t{name_of(obj)}"
    for title, pairs in ("Labels", labels_of(obj)), ("Annotations", annotations_of(obj)):
        yield f"{title}:\t{','.join(sorted(f'{key}={value}' for key, value in pairs.items())) or text.NONE}"
    yield f"CreationTimestamp:\t{text.long_time(obj['metadata']['creationTimestamp'])}"
    yield f"Requesting User:\t{spec.get('username', '')}"
    yield f"Signer:\t{spec['signerName']}"
    if "expirationSeconds" in spec:
        yield f"Requested Duration:\t{human_duration(spec['expirationSeconds'] * 1000)}"
    yield from (f"Status:\t{summary_of(obj)}", "Subject:")
    yield f"\tCommon Name:\t{certificates.common_name(request.subject)}"
    yield f"\tSerial Number:\t{''.join(certificates.attributes(request.subject, NameOID.SERIAL_NUMBER)[-1:])}"
    yield from _lists({title: certificates.attributes(request.subject, oid) for title, oid in _SUBJECT.items()})
    if names := list(_lists({title: certificates.alternative_names(request, kind) for title, kind in _NAMES.items()})):
        yield from ("Subject Alternative Names:", *names)


def _lists(by_title: dict[str, list[str]]) -> Lines:
    return (f"\t{line}" for title, values in by_title.items() if values for line in text.listing(title, values))
