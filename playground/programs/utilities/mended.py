"""bashkit's own programs, given arguments that make them answer as the real ones do."""

import re
import shlex
from collections.abc import Callable
from functools import partial

from bashkit import ExecResult

from playground.host.bash.computing import BACKSTOP_SECONDS, Meter
from playground.host.bash.interpreter import interpreter_on
from playground.host.bash.stack import on_own_stack
from playground.host.bash.wording import in_bash_words
from playground.host.call import ProgramError, ShellCall
from playground.host.files import Files
from playground.programs.utilities.listing import built_in_ls, mend_listing

_ADDRESS = r"(?:\d+(?:~\d+)?|\$|\+\d+|/(?:\\.|[^/\\\n])*/I?)"
_SED_TEXT = re.compile(rf"((?:^|[;{{\n]) *(?:{_ADDRESS}(?:,{_ADDRESS})? *+!? *+)?[aic][ \\]\\?)((?:\\\n|.)*)")
_SED_ESCAPES = {r"\n": "\\\n", r"\t": "\t"}
_JQ_STOPPED = "jq: execution timed out\n"
_JQ_DEL = (
    "def del(f): reduce ([path(f)] | unique | reverse[]) as $p (.; getpath($p[:-1]) as $parent | "
    "if $p == [] then null elif $parent == null then . else setpath($p[:-1]; $parent | "
    'if type == "object" then with_entries(select(.key != $p[-1])) else delpaths([$p[-1:]]) end) end); '
)


def run_built_in(call: ShellCall, words: list[str], mend: Callable[[str], str] = str) -> int:
    meter = call.context.meter
    # jq ignores a cancellation. So it is stopped by the clock, and run again if only a busy host held it up.
    seconds = (
        min(meter.limits.shell_seconds, meter.limits.compute_seconds) * 1.5 if words[0] == "jq" else BACKSTOP_SECONDS
    )
    while (result := execute_alone(words, call.stdin, call.files, call.env, meter, seconds)).stderr == _JQ_STOPPED:
        meter.check()
        seconds *= 2
    meter.check()
    call.out(mend(result.stdout))
    call.err(in_bash_words(f"{call.name}: {result.error}\n" if result.error else result.stderr))
    return result.exit_code


def execute_alone(
    words: list[str], stdin: str, files: Files, env: dict[str, str], meter: Meter, seconds: float = BACKSTOP_SECONDS
) -> ExecResult:
    """In an interpreter of its own, where no command of ours has taken the program's name."""

    def execute() -> ExecResult:
        bash = interpreter_on(files, env, {"_input": lambda context: stdin}, seconds)
        with meter.watching(bash):
            return bash.execute_sync(f"_input | {shlex.join(words)}")

    return on_own_stack(execute)


def ls(call: ShellCall) -> int:
    mend = partial(mend_listing, call.args, call.files, "learner", call.context.cluster.now_ms)
    return run_built_in(call, built_in_ls(call.args), mend)


def tail(call: ShellCall) -> int:
    if any(re.fullmatch(r"-[0-9]*[fF].*|--follow.*", arg) for arg in call.args):
        raise ProgramError("following a file is not simulated here")
    return run_built_in(call, built_in_tail(call.args))


def built_in_tail(args: list[str]) -> list[str]:
    """A first `+3` stands for `-n +3`."""
    return ["tail", *(["-n"] if args and re.fullmatch(r"\+[0-9]+", args[0]) else []), *args]


def sed(call: ShellCall) -> int:
    r"""In the text of `a`, `i` and `c`, GNU's sed reads `\n` and `\t`."""

    def mend(command: re.Match[str]) -> str:
        return command[1] + re.sub(r"\\.", lambda escape: _SED_ESCAPES.get(escape[0], escape[0]), command[2])

    return run_built_in(call, ["sed", *(_SED_TEXT.sub(mend, arg) for arg in call.args)])


def jq(call: ShellCall) -> int:
    """jq's `del` keeps the other keys in their order, and makes up no parents."""
    args = list(call.args)
    program = next((index for index, arg in enumerate(args) if re.search(r"\bdel *\(", arg)), None)
    if program is not None and not {"--arg", "--argjson"} & set(args[max(0, program - 2) : program]):
        args[program] = _JQ_DEL + args[program]
    return run_built_in(call, ["jq", *args])
