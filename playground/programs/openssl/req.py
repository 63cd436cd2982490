"""`openssl req`: makes or shows a request, or with `-x509` makes a certificate."""

from cryptography import x509

from playground.machinery.pki import certificates, keys
from playground.machinery.pki.certificates import Certificate, Extensions, Request
from playground.machinery.pki.keys import PrivateKey, PublicKey
from playground.messages import N_
from playground.programs.openssl import extensions, key_commands, names, printing, signing
from playground.programs.openssl.command import DIGESTS, Command, Failure, unsimulated
from playground.programs.openssl.extensions import Config
from playground.programs.questions import Questions

ADD_NODES = N_("Add `-nodes` to make a key without a pass phrase. Kubernetes cannot read one that has it.")
_SWITCHES = f"new x509 nodes noenc text noout subject pubkey modulus verify batch utf8 {DIGESTS}"
_VALUED = """
    in out inform outform key keyout newkey pkeyopt subj days set_serial config section extensions reqexts addext
    nameopt CA CAkey copy_extensions
"""
_INTRODUCTION = """\
You are about to be asked to enter information that will be incorporated
into your certificate request.
What you are about to enter is what is called a Distinguished Name or a DN.
There are quite a few fields but you can leave some blank
For some fields there will be a default value,
If you enter '.', the field will be left blank.
-----"""
_FIELDS = (
    ("C", "Country Name (2 letter code)", "AU"),
    ("ST", "State or Province Name (full name)", "Some-State"),
    ("L", "Locality Name (eg, city)", ""),
    ("O", "Organization Name (eg, company)", "Internet Widgits Pty Ltd"),
    ("OU", "Organizational Unit Name (eg, section)", ""),
    ("CN", "Common Name (e.g. server FQDN or YOUR name)", ""),
    ("emailAddress", "Email Address", ""),
)


def req(command: Command) -> int:
    command.parse(_SWITCHES, _VALUED)
    config = extensions.read_config(command, command["config"]) if "config" in command else extensions.STANDARD
    settings = config.get("default", {}) | config.get(command["section"] or "req", {})
    makes_certificate = "x509" in command or "CA" in command
    if "days" in command and not makes_certificate:
        command.note("Ignoring -days without -x509; not generating a certificate")
    signed: Certificate | Request
    key: PrivateKey | None
    if "new" in command or "newkey" in command or (makes_certificate and "in" not in command):
        key = command.key(command["key"]) if "key" in command else _new_key(command, settings)
        subject = _subject(command, config, settings, asks_more=not makes_certificate)
        if "key" not in command or "keyout" in command:
            path = command["keyout"] or settings.get("default_keyfile", "" if "config" in command else "privkey.pem")
            command.write(path, keys.private_pem(key, is_pkcs8=True), is_private=True)
        section = command["reqexts"] or settings.get("req_extensions", "")
        listed = () if makes_certificate else _extensions(command, config, section, key.public_key(), None)
        signed = certificates.request(subject, key, listed, command.digest)
    else:
        signed = command.request("X509 request")
        key = None
    if "verify" in command:
        command.note(f"Certificate request self-signature verify {'OK' if signed.is_signature_valid else 'failure'}")
    if makes_certificate:
        signed = _certificate(command, config, settings, signed, key)
    public, option = certificates.public_key_of(signed), command["nameopt"]
    lines = keys.public_pem(public).decode().splitlines() * ("pubkey" in command)
    if "text" in command:
        lines += (
            printing.request(signed, option)
            if isinstance(signed, Request)
            else printing.certificate(signed, option, ())
        )
    lines += [f"subject={names.shown(signed.subject, option)}"] * ("subject" in command)
    lines += [printing.modulus(public)] * ("modulus" in command)
    command.write(command["out"], "".join(f"{line}\n" for line in lines).encode() + signing.encoded(command, signed))
    return 0


def _new_key(command: Command, settings: dict[str, str]) -> PrivateKey:
    if "nodes" not in command and "noenc" not in command and settings.get("encrypt_key") != "no":
        command.call.tip(ADD_NODES)
        raise unsimulated("a key with a pass phrase")
    algorithm, _, size = (command["newkey"] or f"rsa:{settings.get('default_bits', '')}").partition(":")
    key = key_commands.new_key(command, *(("rsa", algorithm) if algorithm.isdigit() else (algorithm, size)))
    key_commands.show_progress(command, key)
    command.note("-----")
    return key


def _subject(command: Command, config: Config, settings: dict[str, str], *, asks_more: bool) -> x509.Name:
    if "subj" in command:
        return names.parse(command, command["subj"])
    section = config.get(settings.get("distinguished_name", ""), {})
    # A leading `0.` or `1.` lets a file give one attribute twice.
    given = [(kind, name) for name in section if (kind := name.rpartition(".")[2]) in names.OIDS]
    if settings.get("prompt") == "no":
        pairs = [(kind, section[name]) for kind, name in given]
    else:
        own = [(kind, section[name], section.get(f"{name}_default", "")) for kind, name in given]
        is_standard = config is extensions.STANDARD
        pairs = _asked(command, list(_FIELDS) if is_standard else own, asks_more=asks_more and is_standard)
    if not pairs:
        raise Failure("Error: No objects specified in config file", "Error making certificate request")
    return names.from_pairs(command, pairs)


def _asked(command: Command, fields: list[tuple[str, str, str]], *, asks_more: bool) -> list[tuple[str, str]]:
    if "batch" in command:
        return [(kind, default) for kind, _, default in fields if default]
    questions = Questions(command.call)

    def ask(title: str, default: str = "") -> str:
        if (answer := questions.ask(f"{title} [{default}]:", on_stderr=True)) is None:
            raise Failure("Error making certificate request")
        return "" if answer == "." else answer or default

    command.note(_INTRODUCTION)
    pairs = [(kind, answer) for kind, title, default in fields if (answer := ask(title, default))]
    if asks_more:
        command.note("", "Please enter the following 'extra' attributes", "to be sent with your certificate request")
        ask("A challenge password")
        ask("An optional company name")
    return pairs


def _extensions(
    command: Command, config: Config, section: str, key: PublicKey, issuer: Certificate | None
) -> Extensions:
    what = "x509" if "x509" in command or "CA" in command else "request"
    failure = f"Error checking {what} extension section {section}"
    if section and section not in config:
        raise Failure(failure)
    added = (text.partition("=")[::2] for text in command.all("addext"))
    return [
        *extensions.build(config.get(section, {}).items(), config, key, issuer, failure),
        *extensions.build(added, config, key, issuer, "Error checking extensions defined using -addext"),
    ]


def _certificate(
    command: Command, config: Config, settings: dict[str, str], request: Request, key: PrivateKey | None
) -> Certificate:
    authority, public = signing.authority_of(command), certificates.public_key_of(request)
    signer = authority or key or (command.key(command["key"]) if "key" in command else None)
    if not signer:
        raise Failure("Must provide a signature key using -key or provide -CA / -CAkey")
    section = command["extensions"] or settings.get("x509_extensions", "")
    own = _extensions(command, config, section, public, authority.certificate if authority else None)
    listed = [*signing.copied_extensions(command, request), *own]
    return signing.sign(command, request.subject, public, signer, signing.new_serial(command), listed)
