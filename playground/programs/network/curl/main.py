"""Each URL in turn: its retries, and where its answer goes."""

from http import HTTPStatus

from playground.host.network import HttpResponse
from playground.host.program import ProgramError
from playground.host.raw import as_bytes
from playground.host.shell_call import ShellCall
from playground.machinery.clock import SECOND_MS
from playground.programs.network.caller import Caller, network_tool
from playground.programs.network.curl.globbing import expanded
from playground.programs.network.curl.options import TRY_HELP, Options, parse
from playground.programs.network.curl.requests import AGENT, body_of, read_argument
from playground.programs.network.curl.transfer import Failure, Transfer, size_of
from playground.programs.network.curl.write_out import write_out

_USAGE = """\
Usage: curl [options...] <url>
 -d DATA     Send this body             -H HEADER   Add a header
 -f          Fail on an HTTP error      -i, -I      Show the headers too, or alone
 -k          Accept any certificate     -L          Follow redirects
 -m SECONDS  Give up after this long    -o FILE     Write to a file
 -s          Print no errors            -v          Show each step
 -w FORMAT   Print this afterwards      -X METHOD   Use this method
"""
_ON_CERTIFICATES = """\
More details here: https://curl.se/docs/sslcerts.html

curl failed to verify the legitimacy of the server and therefore could not
establish a secure connection to it. To learn more about this situation and
how to fix it, please visit the web page mentioned above.
"""
_PASSING_TROUBLES = (408, 429, 500, 502, 503, 504)
_MOST_RETRIES = 100
_LONGEST_DELAY_MS = 600 * SECOND_MS


@network_tool
def curl(caller: Caller) -> int:
    options = parse(caller.args)
    if "version" in options or "help" in options:
        caller.out(_USAGE if "help" in options else f"{AGENT.replace('/', ' ')} (x86_64-pc-linux-gnu) lib{AGENT}\n")
        return 0
    if "url" not in options:
        caller.err("curl: no URL specified!\n" * bool(options.given) + f"{TRY_HELP}\n")
        return 2
    body, status = body_of(caller.call, options), 0
    outputs = [None if name == "remote-name" else it for name, it in options.given if name in ("output", "remote-name")]
    for index, pattern in enumerate(options.all("url")):
        for text in [pattern] if "globoff" in options else expanded(pattern):
            status = _with_retries(caller, options, text, body, outputs[index] if index < len(outputs) else "-")
    return status


def _with_retries(caller: Caller, options: Options, text: str, body: str | None, output: str | None) -> int:
    """Without an `output`, the file is named after the URL."""
    began_ms, retries = caller.call.now_ms, min(int(options.last("retry", "0")), _MOST_RETRIES)
    for attempt in range(max(retries, 0) + 1):
        transfer, failure = Transfer(caller, options, text, body), None
        try:
            _deliver(caller, options, transfer, transfer.run(), output)
        except Failure as error:
            failure = error
            transfer.trace(f"* {error}", "* Closing connection 0")
            if "silent" not in options or "show-error" in options:
                caller.err(f"curl: ({error.status}) {error}\n{_ON_CERTIFICATES * (error.status == 60)}")
        if attempt >= retries or not _is_worth_retrying(options, transfer, failure):
            break
        caller.pause(options.duration_ms("retry-delay") or min(SECOND_MS << attempt, _LONGEST_DELAY_MS))
    template = options.last("write-out")
    template = read_argument(caller.call, template[1:]) if template.startswith("@") else template
    if template:
        caller.out(write_out(caller.call, template, transfer, failure, caller.call.now_ms - began_ms))
    return failure.status if failure else 0


def _is_worth_retrying(options: Options, transfer: Transfer, failure: Failure | None) -> bool:
    if transfer.responses and transfer.responses[-1].status in _PASSING_TROUBLES:
        return True
    passing = (6, 28, *[7] * ("retry-connrefused" in options))
    return failure is not None and (failure.status in passing or "retry-all-errors" in options)


def _deliver(caller: Caller, options: Options, transfer: Transfer, response: HttpResponse, output: str | None) -> None:
    heads = "".join(f"{line}\r\n" for each in transfer.responses for line in each.head_lines())
    if "dump-header" in options:
        _write(caller, options.last("dump-header"), heads)
    has_failed = response.status >= HTTPStatus.BAD_REQUEST and ("fail" in options or "fail-with-body" in options)
    body = "" if has_failed and "fail" in options else response.body
    if body:
        transfer.trace(f"{{ [{size_of(response)} bytes data]")
    if output is None and not (output := transfer.url.file_name if transfer.url else ""):
        raise Failure(23, "Failed writing received data to disk/application")
    text = heads * ("head" in options or "include" in options) + body
    if text or not has_failed:
        _write(caller, output, text)
    if has_failed:
        raise Failure(22, f"The requested URL returned error: {response.status}")
    if response.more:
        _follow(caller, options, response, output)
    transfer.trace(f"* Connection #0 to host {transfer.url.host if transfer.url else ''} left intact")


def _follow(caller: Caller, options: Options, response: HttpResponse, output: str) -> None:
    assert response.more
    limit_ms = options.duration_ms("max-time")
    if not (limit_ms and output == "-" and isinstance(caller.call, ShellCall)):
        raise ProgramError("following a watch is not simulated here, except in the terminal with --max-time")
    caller.pause(limit_ms)
    caller.out(more := response.more())
    received = len(as_bytes(response.body + more))
    raise Failure(28, f"Operation timed out after {limit_ms + 1} milliseconds with {received} bytes received")


def _write(caller: Caller, path: str, text: str) -> None:
    if path in ("-", "/dev/stdout"):
        caller.out(text)
    elif path == "/dev/stderr":
        caller.err(text)
    elif path != "/dev/null":
        try:
            caller.files.write(path, as_bytes(text), makes_folders=False)
        except OSError:
            raise Failure(23, "Failure writing output to destination") from None
