"""`openssl x509`: shows a certificate, or with `-req` signs a request."""

import hashlib
import posixpath
from collections.abc import Iterator

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding

from playground.machinery.pki import certificates, keys, trust
from playground.machinery.pki.certificates import Certificate
from playground.programs.openssl import extensions, names, printing, signing
from playground.programs.openssl.command import DIGESTS, Command, Failure, open_errors, unsimulated

_SWITCHES = f"""
    req noout text subject issuer serial dates startdate enddate fingerprint pubkey modulus email CAcreateserial
    md5 sha1 {DIGESTS}
"""
_VALUED = """
    in out inform outform nameopt certopt ext checkend checkhost checkip dateopt subj
    days set_serial key signkey CA CAkey CAserial extfile extensions copy_extensions
"""


def x509_command(command: Command) -> int:
    command.parse(_SWITCHES, _VALUED)
    if "req" not in command and any(name in command for name in ("CA", "key", "signkey")):
        raise unsimulated("signing a certificate anew, without -req,")
    certificate = _signed(command) if "req" in command else command.certificate(command["in"])
    lines = [line for name, value in dict(command.uses).items() for line in _lines(command, certificate, name, value)]
    will_expire, ending = False, signing.encoded(command, certificate)
    if "checkend" in command:
        will_expire = certificates.end_ms(certificate) < command.call.now_ms + 1000 * command.number(
            command["checkend"], 0
        )
        ending = b"Certificate will expire\n" if will_expire else b"Certificate will not expire\n"
    command.write(command["out"], "".join(f"{line}\n" for line in lines).encode() + ending)
    return int(will_expire)


def _lines(command: Command, it: Certificate, option: str, value: str) -> Iterator[str]:
    match option:
        case "text":
            yield from printing.certificate(it, command["nameopt"], ",".join(command.all("certopt")).split(","))
        case "subject" | "issuer":
            yield f"{option}={names.shown(getattr(it, option), command['nameopt'])}"
        case "serial":
            yield f"serial={_hex(it.serial_number)}"
        case "dates" | "startdate" | "enddate":
            ends = {
                "startdate": ("notBefore", it.not_valid_before_utc),
                "enddate": ("notAfter", it.not_valid_after_utc),
            }
            for title, time in [ends[option]] if option in ends else ends.values():
                yield (
                    f"{title}={time:%Y-%m-%d %H:%M:%SZ}"
                    if command["dateopt"] == "iso_8601"
                    else f"{title}={printing.moment(time)}"
                )
        case "fingerprint":
            name = next((used for used, _ in command.uses if used.startswith(("sha", "md5"))), "SHA1")
            digest = hashlib.new(name.lower(), it.public_bytes(Encoding.DER)).digest()
            yield f"{name} Fingerprint={digest.hex(':').upper()}"
        case "pubkey":
            yield from keys.public_pem(it.public_key()).decode().splitlines()
        case "modulus":
            yield printing.modulus(certificates.public_key_of(it))
        case "email":
            yield from certificates.attributes(it.subject, x509.NameOID.EMAIL_ADDRESS)
            yield from certificates.alternative_names(it, x509.RFC822Name)
        case "ext":
            wanted = {
                kind for kind, (name, _) in printing.EXTENSIONS.items() if name in value.replace(" ", "").split(",")
            }
            found = [each for each in it.extensions if type(each.value) in wanted]
            command.note(*["No extensions in certificate"] * (not found))
            yield from printing.extensions(found)
        case "checkhost":
            hosts = certificates.alternative_names(it, x509.DNSName) or [certificates.common_name(it.subject)]
            matches = any(trust.matches_host(host, value) for host in hosts)
            yield f"Hostname {value} does {'' if matches else 'NOT '}match certificate"
        case "checkip":
            matches = value in certificates.alternative_names(it, x509.IPAddress)
            yield f"IP {value} does {'' if matches else 'NOT '}match certificate"


def _signed(command: Command) -> Certificate:
    path = command["key"] or command["signkey"]
    own_key = command.key(path) if path and "CA" not in command else None
    config = extensions.read_config(command, command["extfile"]) if "extfile" in command else {}
    request = command.request("certificate request input")
    if not request.is_signature_valid:
        raise Failure("Certificate request self-signature did not match the contents")
    command.note("Certificate request self-signature ok", f"subject={names.shown(request.subject, command['nameopt'])}")
    authority = signing.authority_of(command)
    if not (signer := authority or own_key):
        raise Failure("We need a private key to sign with, use -key or -CAkey or -CA with private key")
    key = own_key.public_key() if own_key else certificates.public_key_of(request)
    listed = list(signing.copied_extensions(command, request))
    if config:
        section = command["extensions"] or config.get("default", {}).get("extensions", "default")
        failure = f"Error checking extension section {section}"
        if section not in config:
            raise Failure(failure)
        listed += extensions.build(config[section].items(), config, key, authority and authority.certificate, failure)
    subject = names.parse(command, command["subj"]) if "subj" in command else request.subject
    return signing.sign(command, subject, key, signer, _serial(command), listed)


def _serial(command: Command) -> int:
    """An authority counts in a file beside its certificate."""
    if "set_serial" in command or "CA" not in command:
        return signing.new_serial(command)
    path = command["CAserial"] or f"{posixpath.splitext(command['CA'])[0]}.srl"
    if command.call.files.exists(path) or ("CAserial" in command and "CAcreateserial" not in command):
        text = command.read(path).decode(errors="replace").strip()
        serial = command.number(f"0x{text}", 0) % 2**158 + 1
    elif "CAcreateserial" in command:
        serial = keys.number_from(command.seed(), 158) + 1
    else:
        return signing.new_serial(command)
    try:
        command.call.files.write(path, f"{_hex(serial)}\n".encode(), makes_folders=False)
    except OSError as error:
        raise Failure(f"{path}: {error.strerror}", *open_errors(path, error, "w")) from None
    return serial


def _hex(number: int) -> str:
    digits = f"{number:X}"
    return "0" * (len(digits) % 2) + digits
