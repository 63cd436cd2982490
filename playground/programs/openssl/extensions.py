"""OpenSSL's configuration files, and the extensions that they and `-addext` describe."""

import re
from collections.abc import Iterable
from ipaddress import ip_address

from cryptography import x509
from cryptography.x509.oid import ExtendedKeyUsageOID

from playground.machinery.pki import certificates
from playground.machinery.pki.certificates import Certificate, Extensions
from playground.machinery.pki.keys import PublicKey
from playground.programs.openssl.command import Command, Failure, unsimulated

Config = dict[str, dict[str, str]]
"""Settings by section. Those before any section are in `default`."""
STANDARD_PATHS = ("/etc/ssl/openssl.cnf", "/usr/lib/ssl/openssl.cnf")
KEY_USAGES = dict(
    zip(
        [
            "digitalSignature",
            "nonRepudiation",
            "keyEncipherment",
            "dataEncipherment",
            "keyAgreement",
            "keyCertSign",
            "cRLSign",
        ],
        certificates.KEY_USAGES,
        strict=False,
    )
)
PURPOSES = {
    "serverAuth": (ExtendedKeyUsageOID.SERVER_AUTH, "TLS Web Server Authentication"),
    "clientAuth": (ExtendedKeyUsageOID.CLIENT_AUTH, "TLS Web Client Authentication"),
    "codeSigning": (ExtendedKeyUsageOID.CODE_SIGNING, "Code Signing"),
    "emailProtection": (ExtendedKeyUsageOID.EMAIL_PROTECTION, "E-mail Protection"),
    "timeStamping": (ExtendedKeyUsageOID.TIME_STAMPING, "Time Stamping"),
    "OCSPSigning": (ExtendedKeyUsageOID.OCSP_SIGNING, "OCSP Signing"),
    "anyExtendedKeyUsage": (ExtendedKeyUsageOID.ANY_EXTENDED_KEY_USAGE, "Any Extended Key Usage"),
}
STANDARD: Config = {
    "req": {"x509_extensions": "v3_ca"},
    "v3_ca": {
        "subjectKeyIdentifier": "hash",
        "authorityKeyIdentifier": "keyid:always,issuer",
        "basicConstraints": "critical,CA:true",
    },
    "v3_req": {"basicConstraints": "CA:FALSE", "keyUsage": "nonRepudiation, digitalSignature, keyEncipherment"},
}


def read_config(command: Command, path: str) -> Config:
    if path in STANDARD_PATHS and not command.call.files.exists(path):
        return STANDARD
    config: Config = {"default": {}}
    section = config["default"]
    for number, whole in enumerate(command.read(path).decode("utf-8-sig", errors="replace").splitlines(), 1):
        line = whole.partition("#")[0].strip()
        name, equals, value = (part.strip() for part in line.partition("="))
        if line.startswith("["):
            section = config.setdefault(line.strip("[] \t"), {})
        elif "$" in value or line.startswith(".include"):
            raise unsimulated("a variable or an .include in a configuration file")
        elif equals:
            section[name] = value.strip("\"'")
        elif line:
            raise Failure(f'{command.name}: Error on line {number} of config file "{path}"')
    return config


def build(
    settings: Iterable[tuple[str, str]], config: Config, key: PublicKey, issuer: Certificate | None, failure: str
) -> Extensions:
    """Without an issuer, the key is its own. Of two settings of one name, the later counts."""
    made: dict[x509.ObjectIdentifier, tuple[x509.ExtensionType, bool]] = {}
    for name, text in settings:
        words = [word.strip() for word in text.split(",") if word.strip()]
        try:
            value = _extension(name.strip(), [word for word in words if word != "critical"], config, key, issuer)
        except (ValueError, LookupError):
            raise Failure(failure) from None
        made.pop(value.oid, None)
        made[value.oid] = value, "critical" in words
    return list(made.values())


def with_identifiers(extensions: Extensions, key: PublicKey, issuer: Certificate | None) -> Extensions:
    """OpenSSL 3 adds these to a certificate that has any extension."""
    present = {value.oid for value, _ in extensions}
    added = x509.SubjectKeyIdentifier.from_public_key(key), *([_issuers_identifier(key, issuer)] if issuer else [])
    return [*extensions, *((value, False) for value in added if value.oid not in present)]


def _extension(
    name: str, words: list[str], config: Config, key: PublicKey, issuer: Certificate | None
) -> x509.ExtensionType:
    if not words:
        raise ValueError(name)
    match name:
        case "basicConstraints":
            given = {part.strip(): value.strip() for part, _, value in (word.partition(":") for word in words)}
            is_authority = {"true": True, "false": False}[given["CA"].lower()]
            return x509.BasicConstraints(is_authority, int(given["pathlen"]) if "pathlen" in given else None)
        case "keyUsage":
            return certificates.key_usage(KEY_USAGES[word] for word in words)
        case "extendedKeyUsage":
            return x509.ExtendedKeyUsage([PURPOSES[word][0] for word in words])
        case "subjectAltName":
            listed = (config[it[1:]].items() if it[0] == "@" else [it.partition(":")[::2]] for it in words)
            return x509.SubjectAlternativeName([_general_name(*pair) for pairs in listed for pair in pairs])
        case "subjectKeyIdentifier":
            return x509.SubjectKeyIdentifier.from_public_key(key)
        case "authorityKeyIdentifier":
            found = _issuers_identifier(key, issuer)
            if not issuer or "issuer:always" not in words:
                return found
            return x509.AuthorityKeyIdentifier(
                found.key_identifier, [x509.DirectoryName(issuer.issuer)], issuer.serial_number
            )
    if re.match(r"ns[A-Z]|crl|certificatePolicies|authorityInfo|nameConstraints|issuerAlt|\d", name):
        raise unsimulated(f"the extension {name}")
    raise LookupError(name)


def _general_name(kind: str, value: str) -> x509.GeneralName:
    kind, value = kind.partition(".")[0].strip(), value.strip()
    if kind == "IP":
        return x509.IPAddress(ip_address(value))
    kinds: dict[str, type[x509.DNSName | x509.RFC822Name | x509.UniformResourceIdentifier]]
    kinds = {"DNS": x509.DNSName, "email": x509.RFC822Name, "URI": x509.UniformResourceIdentifier}
    return kinds[kind](value)


def _issuers_identifier(key: PublicKey, issuer: Certificate | None) -> x509.AuthorityKeyIdentifier:
    own = certificates.extension(issuer, x509.SubjectKeyIdentifier) if issuer else None
    identifier = own or x509.SubjectKeyIdentifier.from_public_key(certificates.public_key_of(issuer) if issuer else key)
    return x509.AuthorityKeyIdentifier(identifier.digest, None, None)
