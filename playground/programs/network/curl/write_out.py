"""`curl --write-out`"""

import re

from playground.host.call import ProgramCall
from playground.host.program import ProgramError
from playground.machinery.clock import SECOND_MS
from playground.programs.network.curl.transfer import Failure, Transfer, size_of

_PLACE = re.compile(r"%\{(\w*)\}|%header\{([^}]*)\}|\\([nrt])|%%")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_PHASES = ("namelookup", "connect", "appconnect", "pretransfer", "starttransfer", "total")
_NOT_SIMULATED = re.compile(
    r"certs|filename_|ftp_|header_json|http_connect|json|local_|num_|onerror|proxy_|referer|s[ipst]|url"
)


def write_out(call: ProgramCall, template: str, transfer: Transfer, failure: Failure | None, took_ms: int) -> str:
    url, response = transfer.url, transfer.responses[-1] if transfer.responses else None
    code = f"{response.status if response else 0:03}"
    facts = {
        "http_code": code,
        "response_code": code,
        "http_version": response.version if response else "0",
        "content_type": response.header("Content-Type") if response else "",
        "size_download": size_of(response) if response else 0,
        "num_redirects": max(len(transfer.responses) - 1, 0),
        "redirect_url": transfer.redirect_url,
        "remote_ip": transfer.address if response else "",
        "remote_port": url.port if url and response else 0,
        "local_ip": call.host.network.address if response else "",
        "method": transfer.method or "GET",
        "scheme": url.scheme.upper() if url and response else "",
        "url": transfer.text,
        "url_effective": url or transfer.text,
        "exitcode": failure.status if failure else 0,
        "errormsg": failure or "",
        "time_redirect": "0.000000",
        **{f"time_{phase}": f"{took_ms / SECOND_MS + step * 0.0002:.6f}" for step, phase in enumerate(_PHASES, 1)},
    }

    def filled(place: re.Match[str]) -> str:
        name, header, escape = place.groups()
        if name is None:
            return (
                _ESCAPES[escape] if escape else "%" if header is None else response.header(header) if response else ""
            )
        if name not in facts and _NOT_SIMULATED.match(name):
            raise ProgramError(f"the --write-out variable '{name}' is not simulated here", 2)
        if name not in facts:
            call.err(f"curl: unknown --write-out variable: '{name}'\n")
        return str(facts.get(name, ""))

    return _PLACE.sub(filled, template)
