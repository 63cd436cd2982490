"""bashkit's own programs, given arguments that make them answer as the real ones do."""

import re

from playground.host.call import ProgramCall
from playground.programs.utilities.built_in import run_built_in
from playground.programs.utilities.reading import refusal

_ADDRESS = r"(?:\d+(?:~\d+)?|\$|\+\d+|/(?:\\.|[^/\\\n])*/I?)"
_SED_TEXT = re.compile(rf"((?:^|[;{{\n]) *(?:{_ADDRESS}(?:,{_ADDRESS})? *+!? *+)?[aic][ \\]\\?)((?:\\\n|.)*)")
_SED_ESCAPES = {r"\n": "\\\n", r"\t": "\t"}
_JQ_DEL = (
    "def del(f): reduce ([path(f)] | unique | reverse[]) as $p (.; getpath($p[:-1]) as $parent | "
    "if $p == [] then null elif $parent == null then . else setpath($p[:-1]; $parent | "
    'if type == "object" then with_entries(select(.key != $p[-1])) else delpaths([$p[-1:]]) end) end); '
)


def sed(call: ProgramCall) -> int:
    r"""In the text of `a`, `i` and `c`, GNU's sed reads `\n` and `\t`."""

    def mend(command: re.Match[str]) -> str:
        return command[1] + re.sub(r"\\.", lambda escape: _SED_ESCAPES.get(escape[0], escape[0]), command[2])

    return refusal(call) or run_built_in(call, ["sed", *(_SED_TEXT.sub(mend, arg) for arg in call.args)])


def jq(call: ProgramCall) -> int:
    """jq's `del` keeps the other keys in their order, and makes up no parents."""
    args = list(call.args)
    program = next((index for index, arg in enumerate(args) if re.search(r"\bdel *\(", arg)), None)
    if program is not None and not {"--arg", "--argjson"} & set(args[max(0, program - 2) : program]):
        args[program] = _JQ_DEL + args[program]
    return refusal(call) or run_built_in(call, ["jq", *args])
