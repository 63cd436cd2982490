"""The choice of subcommand."""

from collections.abc import Callable

from playground.host.call import ProgramCall
from playground.programs.openssl import data, key_commands, req, verify, x509_command
from playground.programs.openssl.command import Command, Failure, Help, unsimulated

VERSION = "OpenSSL 3.0.19 27 Jan 2026"
_UNSIMULATED = [
    "asn1parse",
    "ca",
    "ciphers",
    "cmp",
    "cms",
    "crl",
    "crl2pkcs7",
    "dhparam",
    "dsa",
    "dsaparam",
    "engine",
    "errstr",
    "gendsa",
    "info",
    "kdf",
    "list",
    "mac",
    "nseq",
    "ocsp",
    "passwd",
    "pkcs12",
    "pkcs7",
    "pkeyparam",
    "pkeyutl",
    "prime",
    "rehash",
    "rsautl",
    "s_client",
    "s_server",
    "s_time",
    "sess_id",
    "smime",
    "speed",
    "spkac",
    "srp",
    "storeutl",
    "ts",
    "aes-128-cbc",
    "aes-192-cbc",
    "aes-256-cbc",
    "des",
    "des3",
]


def _version(command: Command) -> None:
    command.parse("v", "")
    command.call.out(f"{VERSION} (Library: {VERSION})\n")


def _help(command: Command) -> None:
    command.note("help:", "", "Standard commands", *sorted(_COMMANDS))


_COMMANDS: dict[str, Callable[[Command], int | None]] = {
    **dict.fromkeys(("dgst", *data.HASHES), data.digest),
    **dict.fromkeys(("base64", "enc"), data.encode),
    **dict.fromkeys(("rsa", "ec", "pkey", "pkcs8"), key_commands.convert),
    "ecparam": key_commands.ecparam,
    "genpkey": key_commands.genpkey,
    "genrsa": key_commands.genrsa,
    "help": _help,
    "rand": data.rand,
    "req": req.req,
    "verify": verify.verify,
    "version": _version,
    "x509": x509_command.x509_command,
}


def openssl(call: ProgramCall) -> int:
    name, *args = call.args or ["help"]
    name = {"-h": "help", "-help": "help", "--help": "help"}.get(name, name)
    try:
        if name in _UNSIMULATED:
            raise unsimulated(f"the command {name}")
        if name not in _COMMANDS:
            raise Failure(f"Invalid command '{name}'; type \"help\" for a list.")
        return _COMMANDS[name](Command(call, name, args)) or 0
    except Help as text:
        call.err(str(text))
        return 0
    except Failure as failure:
        call.err(f"{failure}\n")
        return 1
