"""`openssl verify`."""

from playground.machinery.pki import certificates, trust
from playground.machinery.pki.certificates import Certificate
from playground.programs.openssl import names
from playground.programs.openssl.command import Command, Failure, library_error, open_errors

_NOT_LOADED = "05880002:x509 certificate routines:X509_load_cert_crl_file_ex:system lib:../crypto/x509/by_file.c:229:"


def verify(command: Command) -> int:
    switches = "verbose partial_chain no_check_time no-CApath no-CAstore"
    command.parse(switches, "CAfile trusted untrusted attime", most_operands=len(command.args))
    roots, between = _loaded(command, "CAfile") + _loaded(command, "trusted"), _loaded(command, "untrusted")
    now_ms, status = command.number(command["attime"], command.call.now_ms // 1000) * 1000, 0
    for path in command.operands or [""]:
        try:
            chain = trust.chain_of(command.certificate(path, "certificate file"), between, roots)
        except Failure as failure:
            command.note(str(failure))
            status = 2
            continue
        if problem := _problem(command, chain, roots, now_ms):
            depth, code, text = problem
            where = f"error {code} at {depth} depth lookup: {text}"
            command.note(names.shown(chain[depth].subject), where, f"error {path or 'stdin'}: verification failed")
            status = 2
        else:
            command.call.out(f"{path or 'stdin'}: OK\n")
    return status


def _loaded(command: Command, option: str) -> list[Certificate]:
    found = []
    for path in command.all(option):
        try:
            found += certificates.load_all(command.content(path))
        except OSError as error:
            raise Failure(f"Error loading file {path}", *open_errors(path, error), library_error(_NOT_LOADED)) from None
        if not found:
            raise Failure(f"Error loading file {path}")
    return found


def _problem(
    command: Command, chain: list[Certificate], roots: list[Certificate], now_ms: int
) -> tuple[int, int, str] | None:
    """The depth, and OpenSSL's code and words."""
    last, depth = chain[-1], len(chain) - 1
    is_self_signed = trust.has_signed(last, last)
    if last not in roots and is_self_signed:
        return (
            (depth, 19, "self-signed certificate in certificate chain") if depth else (0, 18, "self-signed certificate")
        )
    if last not in roots or not (is_self_signed or depth or "partial_chain" in command):
        return depth, 20, "unable to get local issuer certificate"
    if not is_self_signed and "partial_chain" not in command:
        return depth, 2, "unable to get issuer certificate"
    for depth, it in reversed(list(enumerate(chain))) if "no_check_time" not in command else ():
        if now_ms < certificates.start_ms(it):
            return depth, 9, "certificate is not yet valid"
        if now_ms > certificates.end_ms(it):
            return depth, 10, "certificate has expired"
    return None
