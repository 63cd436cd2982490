"""bashkit's own programs, given arguments that make them answer as the real ones do."""

import re
import shlex
from collections.abc import Callable
from functools import partial

from playground.sandbox.call import Call, CommandError
from playground.sandbox.commands.listing import built_in_ls, mend_listing
from playground.sandbox.interpreter import interpreter_on
from playground.sandbox.stack import on_own_stack
from playground.sandbox.wording import in_bash_words

_ADDRESS = r"(?:\d+(?:~\d+)?|\$|\+\d+|/(?:\\.|[^/\\\n])*/I?)"
_SED_TEXT = re.compile(rf"((?:^|[;{{\n]) *(?:{_ADDRESS}(?:,{_ADDRESS})? *!? *)?[aic][ \\]\\?)((?:\\\n|.)*)")
_SED_ESCAPES = {r"\n": "\\\n", r"\t": "\t"}
_JQ_DEL = (
    "def del(f): reduce ([path(f)] | unique | reverse[]) as $p (.; getpath($p[:-1]) as $parent | "
    "if $p == [] then null elif $parent == null then . else setpath($p[:-1]; $parent | "
    'if type == "object" then with_entries(select(.key != $p[-1])) else delpaths([$p[-1:]]) end) end); '
)


def run_built_in(call: Call, words: list[str], mend: Callable[[str], str] = str) -> int:
    def execute() -> int:
        bash = interpreter_on(call.files, call.env, {"_input": lambda context: call.stdin}, call.run.seconds)
        result = bash.execute_sync(f"_input | {shlex.join(words)}")
        call.out(mend(result.stdout))
        call.err(f"{call.name}: {result.error}\n" if result.error else in_bash_words(result.stderr))
        return result.exit_code

    return on_own_stack(execute)


def ls(call: Call) -> int:
    mend = partial(mend_listing, call.args, call.files, "learner", call.run.cluster.now_ms)
    return run_built_in(call, built_in_ls(call.args), mend)


def tail(call: Call) -> int:
    if any(re.fullmatch(r"-[0-9]*[fF].*|--follow.*", arg) for arg in call.args):
        raise CommandError("following a file is not simulated here")
    return run_built_in(call, built_in_tail(call.args))


def built_in_tail(args: list[str]) -> list[str]:
    """A first `+3` stands for `-n +3`."""
    return ["tail", *(["-n"] if args and re.fullmatch(r"\+[0-9]+", args[0]) else []), *args]


def sed(call: Call) -> int:
    r"""In the text of `a`, `i` and `c`, GNU's sed reads `\n` and `\t`."""

    def mend(command: re.Match[str]) -> str:
        return command[1] + re.sub(r"\\.", lambda escape: _SED_ESCAPES.get(escape[0], escape[0]), command[2])

    return run_built_in(call, ["sed", *(_SED_TEXT.sub(mend, arg) for arg in call.args)])


def jq(call: Call) -> int:
    """jq's `del` keeps the other keys in their order, and makes up no parents."""
    args = list(call.args)
    program = next((index for index, arg in enumerate(args) if re.search(r"\bdel *\(", arg)), None)
    if program is not None and not {"--arg", "--argjson"} & set(args[max(0, program - 2) : program]):
        args[program] = _JQ_DEL + args[program]
    return run_built_in(call, ["jq", *args])
