"""Whether a certificate is to be trusted, and what Go's TLS library says if not."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from ipaddress import ip_address
from typing import NamedTuple

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509.oid import ExtendedKeyUsageOID

from playground.machinery.clock import format_timestamp
from playground.machinery.pki import certificates, keys
from playground.machinery.pki.certificates import CLIENT_AUTH, SERVER_AUTH, Certificate

UNKNOWN_AUTHORITY = "x509: certificate signed by unknown authority"
_LONGEST_CHAIN = 8
_LARGEST_KEPT = 2**14


class Holder(NamedTuple):
    """Whom a client's certificate stands for."""

    name: str
    groups: tuple[str, ...]
    fingerprint: str


def pair_error(certificate: bytes, key: bytes) -> str:
    """What stands against using the two together, or nothing."""
    check = _pair_error if len(certificate) + len(key) < _LARGEST_KEPT else _pair_error.__wrapped__
    return check(certificate, key)


@lru_cache(maxsize=64)
def _pair_error(certificate: bytes, key: bytes) -> str:
    chain, found_keys = certificates.blocks(certificate), certificates.blocks(key)
    kinds, key_kinds = [kind for kind, _ in chain], [kind for kind, _ in found_keys]
    if not kinds:
        return "tls: failed to find any PEM data in certificate input"
    if "CERTIFICATE" not in kinds:
        if len(kinds) == 1 and kinds[0].endswith("PRIVATE KEY"):
            return (
                "tls: failed to find certificate PEM data in certificate input, but did find a private key; "
                "PEM inputs may have been switched"
            )
        return f'tls: failed to find "CERTIFICATE" PEM block in certificate input {_skipped(kinds)}'
    if not key_kinds:
        return "tls: failed to find any PEM data in key input"
    if not any(kind.endswith("PRIVATE KEY") for kind in key_kinds):
        if key_kinds == ["CERTIFICATE"]:
            return "tls: found a certificate rather than a key in the PEM for the private key"
        return f'tls: failed to find PEM block with type ending in "PRIVATE KEY" in key input {_skipped(key_kinds)}'
    if not (leaf := certificates.from_der(chain[kinds.index("CERTIFICATE")][1])):
        return "x509: malformed certificate"
    if not (private := keys.load_private(key)):
        return "tls: failed to parse private key"
    if type(private.public_key()) is not type(leaf.public_key()):
        return "tls: private key type does not match public key type"
    return "" if private.public_key() == leaf.public_key() else "tls: private key does not match public key"


@lru_cache(maxsize=8)
def holds_certificate(content: bytes) -> bool:
    return certificates.load(content) is not None


def has_signed(issuer: Certificate, certificate: Certificate) -> bool:
    return certificate.issuer == issuer.subject and _has_signed(issuer, certificate)


@lru_cache(maxsize=128)
def _has_signed(issuer: Certificate, certificate: Certificate) -> bool:
    try:
        certificate.verify_directly_issued_by(issuer)
    except (ValueError, TypeError, InvalidSignature, UnsupportedAlgorithm):
        return False
    return True


def may_sign(certificate: Certificate) -> bool:
    constraints = certificates.extension(certificate, x509.BasicConstraints)
    return constraints.ca if constraints else certificate.version == x509.Version.v1


def chain_of(leaf: Certificate, between: Sequence[Certificate], roots: Sequence[Certificate]) -> list[Certificate]:
    """From the leaf as far as issuers are found. It is trusted if it ends in one of the roots."""
    chain = [leaf]
    while chain[-1] not in roots and len(chain) < _LONGEST_CHAIN:
        issuers = (it for it in (*roots, *between) if it not in chain and may_sign(it) and has_signed(it, chain[-1]))
        if not (issuer := next(issuers, None)):
            break
        chain.append(issuer)
    return chain


def handshake_error(served: bytes, authority: bytes | None, host: str, now_ms: int) -> str:
    """Without an authority, the server is not checked."""
    problem = authority is not None and server_error(served, authority, host, now_ms)
    return f"tls: failed to verify certificate: {problem}" if problem else ""


def server_error(served: bytes, authority: bytes, host: str, now_ms: int) -> str:
    """Why a client that trusts this authority and has asked for this host refuses a server, or nothing."""
    return _chain_error(served, authority, SERVER_AUTH, now_ms, host)


def client_error(presented: bytes, authority: bytes, now_ms: int) -> str:
    return _chain_error(presented, authority, CLIENT_AUTH, now_ms, "")


def holder_of(presented: bytes) -> Holder:
    """Of a certificate that has been accepted."""
    return _holder_of(certificates.load_all(presented)[0])


@lru_cache(maxsize=64)
def _holder_of(leaf: Certificate) -> Holder:
    fingerprint = hashlib.sha256(leaf.public_bytes(Encoding.DER)).hexdigest()
    return Holder(certificates.common_name(leaf.subject), tuple(certificates.organizations(leaf.subject)), fingerprint)


def period_error(certificate: Certificate, now_ms: int) -> str:
    start_ms, end_ms = certificates.start_ms(certificate), certificates.end_ms(certificate)
    if start_ms <= now_ms <= end_ms:
        return ""
    side = f"before {format_timestamp(start_ms)}" if now_ms < start_ms else f"after {format_timestamp(end_ms)}"
    return f"x509: certificate has expired or is not yet valid: current time {format_timestamp(now_ms)} is {side}"


def host_error(certificate: Certificate, host: str) -> str:
    names = certificates.alternative_names(certificate, x509.DNSName)
    try:
        address = str(ip_address(host))
    except ValueError:
        if any(matches_host(name, host) for name in names):
            return ""
        if names:
            return f"x509: certificate is valid for {', '.join(names)}, not {host}"
        has_names = certificates.extension(certificate, x509.SubjectAlternativeName)
        if not has_names and matches_host(certificates.common_name(certificate.subject), host):
            return "x509: certificate relies on legacy Common Name field, use SANs instead"
        return f"x509: certificate is not valid for any names, but wanted to match {host}"
    if not (addresses := certificates.alternative_names(certificate, x509.IPAddress)):
        return f"x509: cannot validate certificate for {host} because it doesn't contain any IP SANs"
    return "" if address in addresses else f"x509: certificate is valid for {', '.join(addresses)}, not {host}"


def matches_host(pattern: str, host: str) -> bool:
    host = host.lower().removesuffix(".")
    return pattern.lower() in (host, f"*.{host.partition('.')[2]}")


def _chain_error(presented: bytes, authority: bytes, purpose: x509.ObjectIdentifier, now_ms: int, host: str) -> str:
    judge = _judged if len(presented) + len(authority) < _LARGEST_KEPT else _judged.__wrapped__
    chain, start_ms, end_ms, problem = judge(presented, authority, purpose, host)
    if start_ms <= now_ms <= end_ms:
        return problem
    return next(filter(None, (period_error(it, now_ms) for it in chain)), problem)


@lru_cache(maxsize=64)
def _judged(
    presented: bytes, authority: bytes, purpose: x509.ObjectIdentifier, host: str
) -> tuple[list[Certificate], int, int, str]:
    """All that does not depend on the time, since kubectl asks with each command."""
    if not (listed := certificates.load_all(presented)[:_LONGEST_CHAIN]):
        return [], 0, 0, "x509: malformed certificate"
    leaf, roots = listed[0], certificates.load_all(authority)
    chain = chain_of(leaf, listed[1:], roots)
    purposes = certificates.extension(leaf, x509.ExtendedKeyUsage)
    problem = host_error(leaf, host) if host else ""
    if not problem and chain[-1] not in roots:
        problem = UNKNOWN_AUTHORITY + _hint(chain[-1], roots)
    if not problem and purposes and not {purpose, ExtendedKeyUsageOID.ANY_EXTENDED_KEY_USAGE} & set(purposes):
        problem = "x509: certificate specifies an incompatible key usage"
    return chain, max(map(certificates.start_ms, chain)), min(map(certificates.end_ms, chain)), problem


def _hint(certificate: Certificate, roots: Sequence[Certificate]) -> str:
    if not (namesake := next((root for root in roots if root.subject == certificate.issuer), None)):
        return ""
    cause = "crypto/rsa: verification error"
    if not may_sign(namesake):
        cause = "x509: invalid signature: parent certificate cannot sign this kind of certificate"
    name = certificates.common_name(namesake.subject)
    return f' (possibly because of "{cause}" while trying to verify candidate authority certificate "{name}")'


def _skipped(kinds: list[str]) -> str:
    return f"after skipping PEM blocks of the following types: [{' '.join(kinds)}]"
