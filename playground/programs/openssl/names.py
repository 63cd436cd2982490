"""Distinguished names, as OpenSSL reads and prints them."""

import re
from collections.abc import Iterable

from cryptography import x509
from cryptography.x509.oid import NameOID

from playground.programs.openssl.command import Command, Failure, library_error, unsimulated

_ATTRIBUTES = {
    NameOID.COUNTRY_NAME: ("C", "countryName"),
    NameOID.STATE_OR_PROVINCE_NAME: ("ST", "stateOrProvinceName"),
    NameOID.LOCALITY_NAME: ("L", "localityName"),
    NameOID.ORGANIZATION_NAME: ("O", "organizationName"),
    NameOID.ORGANIZATIONAL_UNIT_NAME: ("OU", "organizationalUnitName"),
    NameOID.COMMON_NAME: ("CN", "commonName"),
    NameOID.EMAIL_ADDRESS: ("emailAddress", "emailAddress"),
    NameOID.SERIAL_NUMBER: ("serialNumber", "serialNumber"),
    NameOID.STREET_ADDRESS: ("street", "streetAddress"),
    NameOID.POSTAL_CODE: ("postalCode", "postalCode"),
    NameOID.DOMAIN_COMPONENT: ("DC", "domainComponent"),
    NameOID.USER_ID: ("UID", "userId"),
    NameOID.TITLE: ("title", "title"),
    NameOID.GIVEN_NAME: ("GN", "givenName"),
    NameOID.SURNAME: ("SN", "surname"),
}
OIDS = {word: oid for oid, words in _ATTRIBUTES.items() for word in words}
_SPECIAL = re.compile(r'[,+"\\<>;]')


def parse(command: Command, text: str) -> x509.Name:
    """`/CN=ann/O=dev`."""
    if not text.startswith("/"):
        raise Failure(
            f"{command.name}: subject name is expected to be in the format /type0=value0/type1=value1/type2=... "
            f"where characters may be escaped by \\. This name is not in that format: '{text}'"
        )
    pairs = []
    for part in re.findall(r"(?:\\.|[^/\\])+", text):
        kind, equals, value = part.partition("=")
        if not equals:
            raise Failure(f"{command.name}: Missing '=' after RDN type string '{kind}' in subject name string")
        if re.search(r"(?<!\\)\+", value):
            raise unsimulated("a + in a subject, unless it is written as \\+,")
        if kind not in OIDS:
            command.note(f'{command.name} warning: Skipping unknown subject name attribute "{kind}"')
        elif not value:
            command.note(f'{command.name} warning: No value provided for subject name attribute "{kind}", skipped')
        else:
            pairs.append((kind, re.sub(r"\\(.)", r"\1", value)))
    return from_pairs(command, pairs)


def from_pairs(command: Command, pairs: Iterable[tuple[str, str]]) -> x509.Name:
    parts = []
    for kind, value in pairs:
        try:
            parts.append(x509.NameAttribute(OIDS[kind], value))
        except ValueError:
            size = 2 if OIDS[kind] == NameOID.COUNTRY_NAME else 64
            how = "06800097:{}long:{}106:maxsize" if len(value) > size else "06800098:{}short:{}100:minsize"
            cause = how.format("asn1 encoding routines:ASN1_mbstring_ncopy:string too ", "../crypto/asn1/a_mbstr.c:")
            ending = f'{command.name}: Error adding subject name attribute "/{kind}={value}"'
            raise Failure(library_error(f"{cause}={size}"), ending) from None
    return x509.Name(parts)


def shown(name: x509.Name, option: str = "") -> str:
    """As `-nameopt` has it."""
    sets = [[(*_ATTRIBUTES.get(it.oid, [it.oid.dotted_string] * 2), str(it.value)) for it in rdn] for rdn in name.rdns]
    match option.lower():
        case "" | "oneline" | "utf8" | "oneline,-esc_msb":
            return ", ".join(" + ".join(f"{short} = {_quoted(value)}" for short, _, value in it) for it in sets)
        case "rfc2253":
            escaped = ([f"{short}=" + _SPECIAL.sub(r"\\\g<0>", value) for short, _, value in it] for it in sets)
            return ",".join("+".join(reversed(parts)) for parts in reversed(list(escaped)))
        case "compat":
            return "".join("/" + "+".join(f"{short}={value}" for short, _, value in it) for it in sets)
        case "multiline":
            return "".join("\n    " + " + ".join(f"{long:25} = {value}" for _, long, value in it) for it in sets)
    raise unsimulated(f"-nameopt {option}")


def _quoted(value: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", value)
    return f'"{escaped}"' if re.search(r"[,+<>;]|^[ #]| $", value) else escaped
