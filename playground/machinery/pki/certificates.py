"""Reading and signing X.509 certificates, and requests for them."""

import base64
import binascii
import re
import warnings
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from ipaddress import ip_address
from typing import NamedTuple, TypeVar

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from playground.machinery.pki import keys
from playground.machinery.pki.keys import PrivateKey, PublicKey

Certificate = x509.Certificate
Request = x509.CertificateSigningRequest
Extensions = Sequence[tuple[x509.ExtensionType, bool]]
"""Each with whether it is critical."""
Wanted = TypeVar("Wanted", bound=x509.ExtensionType)
DAY_MS = 86_400_000
LAST_MS = 253_402_300_799_000
"""The end of the year 9999."""
SERVER_AUTH, CLIENT_AUTH = ExtendedKeyUsageOID.SERVER_AUTH, ExtendedKeyUsageOID.CLIENT_AUTH
KEY_USAGES = (
    *("digital_signature", "content_commitment", "key_encipherment", "data_encipherment", "key_agreement"),
    *("key_cert_sign", "crl_sign", "encipher_only", "decipher_only"),
)
_BLOCK = re.compile(rb"^-----BEGIN ([^\n-]+)-----\s*\n([A-Za-z0-9+/=\s]*+)-----END \1-----", re.MULTILINE)
_UNREADABLE = (
    *(ValueError, TypeError, UnsupportedAlgorithm),
    *(x509.InvalidVersion, x509.DuplicateExtension, x509.UnsupportedGeneralNameType),
)
_GO_ORDER = (
    *(NameOID.COUNTRY_NAME, NameOID.STATE_OR_PROVINCE_NAME, NameOID.LOCALITY_NAME, NameOID.STREET_ADDRESS),
    *(NameOID.POSTAL_CODE, NameOID.ORGANIZATION_NAME, NameOID.ORGANIZATIONAL_UNIT_NAME),
    *(NameOID.COMMON_NAME, NameOID.SERIAL_NUMBER),
)
# Go puts no limit on a common name, and a node's may be longer than the standard's 64 characters.
warnings.filterwarnings("ignore", "Attribute's length must be", UserWarning)


class Authority(NamedTuple):
    certificate: Certificate
    key: PrivateKey


def blocks(content: bytes) -> list[tuple[str, bytes]]:
    """The type and the DER of each PEM block."""
    found = []
    for kind, text in _BLOCK.findall(content):
        try:
            found.append((kind.decode(errors="replace"), base64.b64decode(text)))
        except binascii.Error:
            continue
    return found


def load_all(content: bytes) -> list[Certificate]:
    """Those of a PEM text that can be read."""
    return [it for kind, der in blocks(content) if kind == "CERTIFICATE" and (it := from_der(der))]


def load(content: bytes | None) -> Certificate | None:
    return next(iter(load_all(content or b"")), None)


def from_der(der: bytes) -> Certificate | None:
    return _from_der(der) if len(der) < 2**14 else None


@lru_cache(maxsize=128)
def _from_der(der: bytes) -> Certificate | None:
    try:
        it = x509.load_der_x509_certificate(der)
        # The library reads these only when asked.
        _ = it.subject, it.issuer, it.extensions, it.signature_hash_algorithm, it.not_valid_after_utc
        return it if isinstance(it.public_key(), PublicKey) else None
    except _UNREADABLE:
        return None


def request_from_der(der: bytes) -> Request | None:
    try:
        it = x509.load_der_x509_csr(der)
        _ = it.subject, it.extensions, it.signature_hash_algorithm, it.is_signature_valid
        return it if isinstance(it.public_key(), PublicKey) else None
    except _UNREADABLE:
        return None


def load_request(content: bytes) -> Request | None:
    found = next((der for kind, der in blocks(content) if kind.endswith("CERTIFICATE REQUEST")), None)
    return request_from_der(found) if found else None


def pem(signed: Certificate | Request) -> bytes:
    return signed.public_bytes(Encoding.PEM)


def public_key_of(signed: Certificate | Request) -> PublicKey:
    key = signed.public_key()
    assert isinstance(key, PublicKey)
    return key


def extension(signed: Certificate | Request, kind: type[Wanted]) -> Wanted | None:
    return next((it.value for it in signed.extensions if isinstance(it.value, kind)), None)


def alternative_names(signed: Certificate | Request, kind: type[x509.GeneralName]) -> list[str]:
    return [str(it.value) for it in extension(signed, x509.SubjectAlternativeName) or () if isinstance(it, kind)]


def attributes(name: x509.Name, oid: x509.ObjectIdentifier) -> list[str]:
    return [str(it.value) for it in name.get_attributes_for_oid(oid)]


def common_name(name: x509.Name) -> str:
    return "".join(attributes(name, NameOID.COMMON_NAME)[-1:])


def organizations(name: x509.Name) -> list[str]:
    return attributes(name, NameOID.ORGANIZATION_NAME)


def start_ms(certificate: Certificate) -> int:
    return int(certificate.not_valid_before_utc.timestamp()) * 1000


def end_ms(certificate: Certificate) -> int:
    return int(certificate.not_valid_after_utc.timestamp()) * 1000


def name_of_user(user: str, groups: Iterable[str] = ()) -> x509.Name:
    parts = [*((NameOID.ORGANIZATION_NAME, group) for group in dict.fromkeys(groups)), (NameOID.COMMON_NAME, user)]
    return as_go_writes(x509.Name([x509.NameAttribute(oid, text, _validate=False) for oid, text in parts]))


def as_go_writes(name: x509.Name) -> x509.Name:
    """Go keeps the attributes that it knows, in an order of its own, with those of one type in one set."""
    groups = (dict.fromkeys(name.get_attributes_for_oid(oid)) for oid in _GO_ORDER)
    return x509.Name([x509.RelativeDistinguishedName(group) for group in groups if group])


def host_names(hosts: Iterable[str]) -> list[x509.GeneralName]:
    """The DNS names come first."""
    names: list[x509.GeneralName] = []
    for host in dict.fromkeys(hosts):
        try:
            names.append(x509.IPAddress(ip_address(host)))
        except ValueError:
            names.append(x509.DNSName(host))
    return sorted(names, key=lambda name: isinstance(name, x509.IPAddress))


def key_usage(wanted: Iterable[str]) -> x509.KeyUsage:
    given = set(wanted)
    given -= set() if "key_agreement" in given else {"encipher_only", "decipher_only"}
    return x509.KeyUsage(**{usage: usage in given for usage in KEY_USAGES})


def go_extensions(
    usages: Sequence[str],
    purposes: Sequence[x509.ObjectIdentifier],
    names: Sequence[x509.GeneralName],
    issuer: Certificate | None,
    own_key: PublicKey | None = None,
) -> Extensions:
    """In Go's order. An authority's certificate names its `own_key`."""
    identifier = extension(issuer, x509.SubjectKeyIdentifier) if issuer else None
    listed = (
        (key_usage(usages) if usages else None, True),
        (x509.ExtendedKeyUsage(purposes) if purposes else None, False),
        (x509.BasicConstraints(own_key is not None, None), True),
        (x509.SubjectKeyIdentifier.from_public_key(own_key) if own_key else None, False),
        (x509.AuthorityKeyIdentifier(identifier.digest, None, None) if identifier else None, False),
        (x509.SubjectAlternativeName(names) if names else None, False),
    )
    return [(value, is_critical) for value, is_critical in listed if value is not None]


def sign(
    subject: x509.Name,
    key: PublicKey,
    issuer: x509.Name,
    issuers_key: PrivateKey,
    serial: int,
    period_ms: tuple[int, int],
    extensions: Extensions,
    digest: str = "sha256",
) -> Certificate:
    start, end = (datetime.fromtimestamp(min(max(time_ms, 0), LAST_MS) // 1000, UTC) for time_ms in period_ms)
    listed = [x509.Extension(value.oid, is_critical, value) for value, is_critical in extensions]
    # Unlike the builder's methods, its constructor takes a period that ends before it begins, as OpenSSL does.
    builder = x509.CertificateBuilder(
        issuer_name=issuer,
        subject_name=subject,
        public_key=key,
        serial_number=serial,
        not_valid_before=start.replace(tzinfo=None),
        not_valid_after=end.replace(tzinfo=None),
        extensions=listed,
    )
    return builder.sign(issuers_key, _hash(issuers_key, digest), ecdsa_deterministic=_is_deterministic(issuers_key))


def request(subject: x509.Name, key: PrivateKey, extensions: Extensions = (), digest: str = "sha256") -> Request:
    builder = x509.CertificateSigningRequestBuilder(subject)
    for value, is_critical in extensions:
        builder = builder.add_extension(value, is_critical)
    return builder.sign(key, _hash(key, digest), ecdsa_deterministic=_is_deterministic(key))


def load_authority(certificate: bytes | None, key: bytes | None) -> Authority | None:
    found, private = load(certificate), keys.load_private(key or b"")
    return Authority(found, private) if found and private and found.public_key() == private.public_key() else None


def _hash(key: PrivateKey, digest: str) -> hashes.SHA224 | hashes.SHA256 | hashes.SHA384 | hashes.SHA512 | None:
    if isinstance(key, ed25519.Ed25519PrivateKey):
        return None
    for kind in hashes.SHA224, hashes.SHA384, hashes.SHA512:
        if kind.name == digest:
            return kind()
    return hashes.SHA256()


def _is_deterministic(key: PrivateKey) -> bool | None:
    return isinstance(key, ec.EllipticCurvePrivateKey) or None
