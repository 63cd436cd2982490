"""What `req -x509` and `x509 -req` share: making a certificate."""

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa
from cryptography.hazmat.primitives.serialization import Encoding

from playground.machinery.pki import certificates, keys
from playground.machinery.pki.certificates import DAY_MS, Authority, Certificate, Extensions, Request
from playground.machinery.pki.keys import PrivateKey, PublicKey
from playground.programs.openssl import extensions
from playground.programs.openssl.command import Command, Failure, library_error, unsimulated

_VERSION_3 = bytes.fromhex("a003020102")
_MISMATCH = (
    "05800074:x509 certificate routines:X509_check_private_key:key values mismatch:../crypto/x509/x509_cmp.c:403:"
)


def authority_of(command: Command) -> Authority | None:
    if "CA" not in command:
        return None
    certificate = command.certificate(command["CA"], "CA certificate")
    key = command.key(command["CAkey"] or command["CA"], "CA private key")
    if key.public_key() != certificate.public_key():
        raise Failure("CA certificate and CA private key do not match", library_error(_MISMATCH))
    return Authority(certificate, key)


def copied_extensions(command: Command, request: Request | None) -> Extensions:
    is_wanted = command["copy_extensions"].lower() in ("copy", "copyall")
    return [(it.value, it.critical) for it in request.extensions] if request and is_wanted else []


def new_serial(command: Command) -> int:
    serial = (
        command.number(command["set_serial"], 0) if "set_serial" in command else keys.number_from(command.seed(), 159)
    )
    if not 0 < serial < 2**159:
        raise unsimulated("a serial number that is not positive, or longer than 20 bytes,")
    return serial


def sign(
    command: Command,
    subject: x509.Name,
    key: PublicKey,
    signer: Authority | PrivateKey,
    serial: int,
    listed: Extensions,
) -> Certificate:
    issuer, signing_key = signer if isinstance(signer, Authority) else (None, signer)
    days, now_ms = command.number(command["days"], 30), command.call.now_ms
    if days < (-1 if command.name == "x509" else 1):
        kind = (
            "-days parameter arg must be >= -1" if command.name == "x509" else f'Non-positive number "{days}" for -days'
        )
        raise Failure(f"{command.name}: {kind}")
    unique = list({value.oid: (value, is_critical) for value, is_critical in listed}.values())
    certificate = certificates.sign(
        *(subject, key, issuer.subject if issuer else subject, signing_key, serial),
        (now_ms, now_ms + days * DAY_MS),
        extensions.with_identifiers(unique, key, issuer) if unique else (),
        command.digest,
    )
    return certificate if unique else _as_version_1(certificate, signing_key)


def _as_version_1(certificate: Certificate, key: PrivateKey) -> Certificate:
    """OpenSSL makes one of those if there is no extension, and accepts it as an authority. The library makes none."""
    whole, signed = certificate.public_bytes(Encoding.DER), certificate.tbs_certificate_bytes
    algorithm = whole.partition(signed)[2]
    body = _wrapped(0x30, signed.partition(_VERSION_3)[2])
    digest = certificate.signature_hash_algorithm or hashes.SHA256()
    if isinstance(key, rsa.RSAPrivateKey):
        signature = key.sign(body, padding.PKCS1v15(), digest)
    elif isinstance(key, ec.EllipticCurvePrivateKey):
        signature = key.sign(body, ec.ECDSA(digest, deterministic_signing=True))
    else:
        signature = key.sign(body)
    parts = body + algorithm[: 2 + algorithm[1]] + _wrapped(0x03, b"\0" + signature)
    return x509.load_der_x509_certificate(_wrapped(0x30, parts))


def _wrapped(tag: int, content: bytes) -> bytes:
    size = len(content).to_bytes(-(-len(content).bit_length() // 8))
    return bytes([tag, *([0x80 + len(size)] if len(content) > 127 else []), *size]) + content


def encoded(command: Command, signed: Certificate | Request) -> bytes:
    return (
        b""
        if "noout" in command
        else signed.public_bytes(Encoding.DER if command["outform"].lower() == "der" else Encoding.PEM)
    )
