"""Mike Farah's `yq`, by way of yaqpy. It gets the host's files, variables and clock, and none of the server's."""

import re
from base64 import b64encode
from dataclasses import replace
from datetime import UTC, datetime

from playground.host.call import ProgramCall
from playground.host.program import ProgramError
from playground.host.raw import as_bytes, as_text
from playground.machinery.clock import SECOND_MS
from playground.machinery.go.golang import quote
from playground.programs.utilities.operands import read_operand

VERSION = "yq (https://github.com/mikefarah/yq/) version v4.53.2\n"
USAGE = "Usage:\n  yq [eval | eval-all] [-i] [-o FORMAT] [-P] [-r] [-n] [-e] [EXPRESSION] [FILE...]\n"
MAX_STEPS = 500_000
# yaqpy adds options of jq's and of its own, which the real one would refuse.
_SHORT = re.compile(r"-(?:[ienNPrM0]*(?:[opIs].*)?|r=\w+)", re.DOTALL)
_LONG = re.compile(
    r"--(inplace|exit-status|null-input|no-doc|prettyPrint|unwrapScalar|no-colors|nul-output|output-format|input-format"
    r"|indent|split-exp|from-file|expression|header-preprocess|(csv|tsv|xml|properties|yaml)-[-a-z]+)(=.*)?",
    re.DOTALL,
)


_ONLY_IN_JQ = re.compile(
    r"(?<![-.$@\w])(?:add|startswith|endswith|[lr]trimstr|splits|scan|(?:min|max)_by|inside|indices|r?index|isempty|last"
    r"|nth|limit|range|abs|getpath|paths|implode|empty|values|if|try|ascii_(?:up|down)case|schema|prune_\w+)\b(?!\s*:)"
)


class _Refused(Exception):
    """The expression cannot be run."""


class _Ports:
    """As yaqpy asks for files and variables."""

    def __init__(self, call: ProgramCall) -> None:
        self._call = call

    def read_text(self, path: str) -> str:
        return as_text(read_operand(self._call, path))

    def read_stdin(self) -> str:
        return self._call.stdin

    def write_file(self, path: str, text: str) -> None:
        self._call.files.write(path, as_bytes(text))

    atomic_write = write_file

    def exists_file(self, path: str) -> bool:
        return self._call.files.exists(path) and not self._call.files.is_dir(path)

    def environ(self) -> dict[str, str]:
        return self._call.env


def yq(call: ProgramCall) -> int:
    if {"-V", "--version", "-h", "--help"} & set(call.args):
        call.out(VERSION if {"-V", "--version"} & set(call.args) else USAGE)
        return 0
    for arg in call.args:
        if arg.startswith("-") and not (_SHORT.fullmatch(arg) or _LONG.fullmatch(arg)):
            raise ProgramError(f"the option '{arg}' is not simulated here")
    if problem := _evaluate(call):
        call.err(f"Error: {problem}\n")
    return int(bool(problem))


def _for_yaqpy(expression: str, ports: _Ports) -> str:
    """yaqpy lacks `load`, and has functions of jq's that would teach what the real one refuses."""
    bare = re.sub(r'"(?:\\.|[^"\\])*"|#.*', lambda found: " " * len(found[0]), expression)
    if found := _ONLY_IN_JQ.search(bare):
        raise _Refused(f"1:{found.start() + 1}: lexer: invalid input text {quote(expression[found.start() :][:16])}")

    def loaded(found: re.Match[str]) -> str:
        try:
            content = b64encode(as_bytes(ports.read_text(found[2]))).decode()
        except OSError as error:
            raise _Refused(f"failed to load {found[2]}: open {found[2]}: {str(error.strerror).lower()}") from None
        return f'("{content}" | @base64d{"" if found[1] else " | from_yaml"})'

    return re.sub(r'\bload(_str)?\("([^"\\]*)"\)', loaded, expression)


def _evaluate(call: ProgramCall) -> str:
    """Returns what went wrong, if anything. yaqpy is slow to import, so that waits until now."""
    from yaqpy.app.printer import InPlaceSink, MemorySink
    from yaqpy.app.service import YqService
    from yaqpy.cli.args import InvocationError, resolve_invocation
    from yaqpy.cli.parser import ArgumentError, parse_args
    from yaqpy.core.engine import StepBudget
    from yaqpy.errors import YqError

    ports, sink, now = _Ports(call), MemorySink(), datetime.fromtimestamp(call.now_ms / SECOND_MS, UTC)
    try:
        flags = parse_args(call.args)
        flags.lint = "off"
        request = resolve_invocation(
            flags, stdin_is_pipe=True, file_exists=ports.exists_file, read_file=ports.read_text
        ).request
        # yaqpy would guess the format from the text.
        formats = (it.replace("auto", "yaml") if it else it for it in (request.input_format, request.output_format))
        request = replace(request, input_format=next(formats), output_format=next(formats))
        request = replace(request, expression=_for_yaqpy(request.expression, ports))
        target = InPlaceSink(request.inputs[0].name) if request.in_place else sink
        result = YqService(ports, ports, clock=lambda: now).evaluate(request, target, budget=StepBudget(MAX_STEPS))
    except (_Refused, ArgumentError, InvocationError, YqError) as error:
        return str(error)
    finally:
        call.out(sink.finish() or "")
    return "no matches found" if request.exit_status and not result.printed_anything else ""
