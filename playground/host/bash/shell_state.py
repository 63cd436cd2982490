"""What a shell remembers between commands, as text of its own language rather than as a bashkit snapshot."""

import re
import shlex
from dataclasses import dataclass, field
from functools import cache

from bashkit import Bash
from bashkit import ShellState as LiveState

from playground.host.bash.interpreter import new_interpreter
from playground.host.bash.stack import on_own_stack
from playground.host.users import HOME, LEARNER, LEARNERS_ENV

NO_HISTORY_EXPANSION = "+H"
"""The one option that is on until `set` switches it off."""
# bashkit lets no callback replace `history`, but a function can.
_HISTORY = 'history () \n{ \n    _history "$@"\n}\n'
_SET_BY_BASH = re.compile(r"declare -\S+ (?:BASH\w*|_|PIPESTATUS|SHELLOPTS|PWD|RANDOM|SECONDS|DIRSTACK)(?:=|$)")
_ARRAY = re.compile(r"(declare -\w*[aA]\w* (\w+))=.*")
# All but `-n`, which an interactive bash ignores: nothing could switch it off again.
_SET_OPTION = re.compile(r"SHOPT_([a-mo-zA-Z]|pipefail)")

_INHERITED_OPTIONS = {"errexit": "-e", "nounset": "-u", "pipefail": "-o pipefail"}


@dataclass(frozen=True)
class ShellState:
    cwd: str = HOME
    status: int = 0
    options: list[str] = field(default_factory=list)
    """What `set` has switched, as in `-e`, `-o pipefail` or `+H`."""
    aliases: dict[str, str] = field(default_factory=dict)
    env: dict[str, str] = field(default_factory=LEARNERS_ENV.copy)
    declarations: list[str] = field(default_factory=lambda: ["shopt -s expand_aliases"])
    """The commands that bring back variables, `shopt` options, the folder stack and functions."""
    machine: str = ""
    """Empty for the terminal's first shell, which is on the first machine."""
    uid: int = LEARNER.uid

    @property
    def size(self) -> int:
        return sum(map(len, [*self.declarations, *self.aliases, *self.aliases.values()]))


def restore(bash: Bash, state: ShellState) -> None:
    """A declaration that fails is lost, and takes nothing else with it."""
    aliases = [f"builtin alias {shlex.quote(f'{name}={value}')}" for name, value in state.aliases.items()]
    for declaration in (_HISTORY, *state.declarations, *aliases):
        bash.execute_sync(declaration)


def capture(bash: Bash, status: int, options: list[str]) -> ShellState:
    live = bash.shell_state()
    bash.execute_sync("\\unset -f builtin")
    defaults = _default_settings()
    changed = [line for line in _settings(bash) if line not in defaults and not _SET_BY_BASH.match(line)]
    declarations = [_plainly_quoted(line, live) for line in changed]
    if len(folders := _ask(bash, "dirs -l -p").splitlines()) > 1:
        # The moves come first, since they set OLDPWD.
        declarations.insert(0, "cd " + "; pushd ".join(map(shlex.quote, reversed(folders))))
    if arguments := _ask(bash, """printf '%s\\0' "$#" "$@\"""").split("\0")[1:-1]:
        declarations.append(shlex.join(["set", "--", *arguments]))
    if functions := _ask(bash, "declare -f").replace(_HISTORY, ""):
        declarations.append(functions)
    env = {name: value for name, value in sorted(live.env.items()) if name not in ("PWD", "_")}
    return ShellState(live.cwd, status, options, dict(sorted(live.aliases.items())), env, declarations)


def of_subshell(
    cwd: str, env: dict[str, str], variables: str, functions: str, aliases: str, options: str, arguments: list[str]
) -> ShellState:
    """From what a running shell prints for `declare -p`, `declare -f`, `alias` and `$SHELLOPTS`."""
    defaults = _default_settings()
    declarations = [line for line in variables.split("\n") if line not in defaults and not _SET_BY_BASH.match(line)]
    declarations += ["shopt -s expand_aliases", f"{functions}\n".replace(_HISTORY, "").strip()]
    declarations += [shlex.join(["set", "--", *arguments])] if arguments else []
    switched = [option for name, option in _INHERITED_OPTIONS.items() if name in options.split(":")]
    exported = {name: value for name, value in sorted(env.items()) if name not in ("PWD", "_")}
    return ShellState(cwd, 0, switched, aliases_from(aliases), exported, list(filter(None, declarations)))


def aliases_from(listing: str) -> dict[str, str]:
    """From what `alias` prints."""
    found = re.findall(r"^alias ([^=]+)='(.*?)'$(?=\nalias |\n?\Z)", listing, re.MULTILINE | re.DOTALL)
    return {name: value.replace("'\\''", "'") for name, value in found}


def functions_from(listing: str) -> dict[str, str]:
    """From what `declare -f` prints."""
    texts = re.split(r"^(?=\S+ \(\) $)", listing, flags=re.MULTILINE)
    return {text.partition(" ")[0]: text for text in texts if text}


def set_options(bash: Bash) -> list[str]:
    """The options that the last execution ended with. bashkit forgets them when the next begins."""
    variables = bash.shell_state().variables
    names = [found[1] for name, value in variables.items() if value == "1" and (found := _SET_OPTION.fullmatch(name))]
    switched_off = [NO_HISTORY_EXPANSION] if variables.get("SHOPT_H") == "0" else []
    return sorted(f"-{name}" if len(name) == 1 else f"-o {name}" for name in names) + switched_off


def _plainly_quoted(declaration: str, live: LiveState) -> str:
    """bashkit prints an array's elements as `$'…'` where they need it, and then misreads that."""
    array = _ARRAY.fullmatch(declaration)
    if not array or "$'" not in declaration:
        return declaration
    start, name = array.groups()
    items = sorted((live.arrays.get(name) or live.assoc_arrays[name]).items())
    return "; ".join([start, *(f"{name}[{shlex.quote(str(key))}]={shlex.quote(value)}" for key, value in items)])


def _ask(bash: Bash, command: str) -> str:
    return bash.execute_sync(f"\\builtin {command}").stdout


def _settings(bash: Bash) -> list[str]:
    return _ask(bash, "declare -p; \\builtin shopt -p; \\builtin umask -p").split("\n")


@cache
def _default_settings() -> frozenset[str]:
    return frozenset(on_own_stack(lambda: _settings(new_interpreter())))
