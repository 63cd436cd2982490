"""What `-text` prints of keys, requests and certificates."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from ipaddress import IPv6Address

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from playground.machinery.pki import certificates
from playground.machinery.pki.certificates import Certificate, Request
from playground.machinery.pki.keys import PrivateKey, PublicKey
from playground.programs.openssl import names
from playground.programs.openssl.extensions import PURPOSES

Lines = Iterator[str]
EXTENSIONS: dict[type, tuple[str, str]] = {
    x509.BasicConstraints: ("basicConstraints", "Basic Constraints"),
    x509.KeyUsage: ("keyUsage", "Key Usage"),
    x509.ExtendedKeyUsage: ("extendedKeyUsage", "Extended Key Usage"),
    x509.SubjectAlternativeName: ("subjectAltName", "Subject Alternative Name"),
    x509.SubjectKeyIdentifier: ("subjectKeyIdentifier", "Subject Key Identifier"),
    x509.AuthorityKeyIdentifier: ("authorityKeyIdentifier", "Authority Key Identifier"),
}
_USAGES = (
    *("Digital Signature", "Non Repudiation", "Key Encipherment", "Data Encipherment", "Key Agreement"),
    *("Certificate Sign", "CRL Sign"),
)
_NAME_KINDS = {x509.DNSName: "DNS", x509.IPAddress: "IP Address", x509.RFC822Name: "email"}


def certificate(it: Certificate, name_option: str, left_out: Collection[str]) -> Lines:
    serial = it.serial_number
    parts = {
        "header": ["Certificate:", "    Data:"],
        "version": [f"        Version: {it.version.value + 1} ({it.version.value:#x})"],
        "serial": [f"        Serial Number: {serial} ({serial:#x})"]
        if serial < 2**63
        else ["        Serial Number:", " " * 12 + _octets(serial)],
        "signame": [f"        Signature Algorithm: {_algorithm(it)}"],
        "issuer": [f"        Issuer: {names.shown(it.issuer, name_option)}"],
        "validity": [
            "        Validity",
            f"            Not Before: {moment(it.not_valid_before_utc)}",
            f"            Not After : {moment(it.not_valid_after_utc)}",
        ],
        "subject": [f"        Subject: {names.shown(it.subject, name_option)}"],
        "pubkey": _key_info(it),
        "extensions": ["        X509v3 extensions:", *indent(extensions(it.extensions), 12)] * bool(it.extensions),
        "sigdump": _signature(it),
    }
    return (line for name, lines in parts.items() if f"no_{name}" not in left_out for line in lines)


def request(it: Request, name_option: str) -> Lines:
    yield from ("Certificate Request:", "    Data:", "        Version: 1 (0x0)")
    yield f"        Subject: {names.shown(it.subject, name_option)}"
    yield from _key_info(it)
    yield from (
        "        Attributes:",
        *["            (none)"] * (not it.extensions),
        "            Requested Extensions:",
    )
    yield from indent(extensions(it.extensions), 16)
    yield from _signature(it)


def extensions(listed: Iterable[x509.Extension[x509.ExtensionType]]) -> Lines:
    for it in listed:
        title = f"X509v3 {EXTENSIONS[type(it.value)][1]}" if type(it.value) in EXTENSIONS else it.oid.dotted_string
        yield f"{title}: {'critical' * it.critical}"
        yield from indent(_value(it.value).split("\n"), 4)


def public_key(key: PublicKey) -> Lines:
    if isinstance(key, rsa.RSAPublicKey):
        numbers = key.public_numbers()
        yield f"Public-Key: ({key.key_size} bit)"
        yield from (*_number("Modulus", numbers.n), f"Exponent: {numbers.e} ({numbers.e:#x})")
    elif isinstance(key, ec.EllipticCurvePublicKey):
        yield f"Public-Key: ({key.key_size} bit)"
        yield from _block("pub", key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))
        yield from (f"ASN1 OID: {key.curve.name.replace('secp256r1', 'prime256v1')}", f"NIST CURVE: P-{key.key_size}")
    else:
        yield from ("ED25519 Public-Key:", *_block("pub", key.public_bytes_raw()))


def private_key(key: PrivateKey) -> Lines:
    if isinstance(key, rsa.RSAPrivateKey):
        it, e = key.private_numbers(), key.public_key().public_numbers().e
        yield f"Private-Key: ({key.key_size} bit, 2 primes)"
        yield from (*_number("modulus", it.public_numbers.n), f"publicExponent: {e} ({e:#x})")
        titles = "privateExponent", "prime1", "prime2", "exponent1", "exponent2", "coefficient"
        for title, number in zip(titles, (it.d, it.p, it.q, it.dmp1, it.dmq1, it.iqmp), strict=True):
            yield from _number(title, number)
        return
    title, *public = public_key(key.public_key())
    if isinstance(key, ec.EllipticCurvePrivateKey):
        secret = key.private_numbers().private_value.to_bytes(-(-key.key_size // 8))
    else:
        secret = key.private_bytes_raw()
    yield from (title.replace("Public", "Private"), *_block("priv", secret), *public)


def modulus(key: PublicKey) -> str:
    return (
        f"Modulus={key.public_numbers().n:X}" if isinstance(key, rsa.RSAPublicKey) else "Modulus=Wrong Algorithm type"
    )


def moment(time: datetime) -> str:
    return f"{time:%b} {time.day:2} {time:%H:%M:%S %Y} GMT"


def indent(lines: Iterable[str], width: int) -> list[str]:
    return [" " * width + line for line in lines]


def _value(value: x509.ExtensionType) -> str:
    match value:
        case x509.BasicConstraints():
            return f"CA:{str(value.ca).upper()}" + f", pathlen:{value.path_length}" * (value.path_length is not None)
        case x509.KeyUsage():
            return ", ".join(
                word for word, name in zip(_USAGES, certificates.KEY_USAGES, strict=False) if getattr(value, name)
            )
        case x509.ExtendedKeyUsage():
            return ", ".join(dict(PURPOSES.values()).get(oid, oid.dotted_string) for oid in value)
        case x509.SubjectAlternativeName():
            return ", ".join(map(_general_name, value))
        case x509.AuthorityKeyIdentifier(authority_cert_issuer=[x509.DirectoryName(value=name), *_]):
            serial = _octets(value.authority_cert_serial_number or 0).upper()
            identifier = (value.key_identifier or b"").hex(":").upper()
            return f"keyid:{identifier}\nDirName:{names.shown(name, 'compat')}\nserial:{serial}"
        case x509.SubjectKeyIdentifier() | x509.AuthorityKeyIdentifier():
            return (value.key_identifier or b"").hex(":").upper()
    return "".join(chr(byte) if 32 <= byte < 127 else "." for byte in value.public_bytes())


def _general_name(name: x509.GeneralName) -> str:
    if isinstance(name.value, IPv6Address):
        return "IP Address:" + ":".join(f"{int(part, 16):X}" for part in name.value.exploded.split(":"))
    kind = "URI" if isinstance(name, x509.UniformResourceIdentifier) else _NAME_KINDS.get(type(name))
    return f"{kind}:{name.value}" if kind else "othername:<unsupported>"


def _key_info(it: Certificate | Request) -> list[str]:
    key = certificates.public_key_of(it)
    kind = "id-ecPublicKey" if isinstance(key, ec.EllipticCurvePublicKey) else "ED25519"
    algorithm = "rsaEncryption" if isinstance(key, rsa.RSAPublicKey) else kind
    return [
        "        Subject Public Key Info:",
        f"            Public Key Algorithm: {algorithm}",
        *indent(public_key(key), 16),
    ]


def _algorithm(it: Certificate | Request) -> str:
    if not (digest := it.signature_hash_algorithm):
        return "ED25519"
    is_ecdsa = isinstance(it.signature_algorithm_parameters, ec.ECDSA)
    return f"ecdsa-with-{digest.name.upper()}" if is_ecdsa else f"{digest.name}WithRSAEncryption"


def _signature(it: Certificate | Request) -> list[str]:
    return indent([f"Signature Algorithm: {_algorithm(it)}", *_block("Signature Value", it.signature, 18)], 4)


def _octets(number: int) -> str:
    return abs(number).to_bytes(-(-number.bit_length() // 8)).hex(":")


def _number(title: str, number: int) -> list[str]:
    return _block(title, number.to_bytes(number.bit_length() // 8 + 1))


def _block(title: str, content: bytes, width: int = 15) -> list[str]:
    text = content.hex(":")
    return [f"{title}:", *(f"    {text[at : at + 3 * width]}" for at in range(0, len(text), 3 * width))]
