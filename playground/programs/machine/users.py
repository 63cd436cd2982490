"""`sudo` and `su`. The learner needs no password."""

import shlex
from dataclasses import replace

from playground.host.accounts import Account
from playground.host.output import Chunk, Printed
from playground.host.program import ProgramError
from playground.host.users import ROOT_UID
from playground.messages import N_
from playground.programs.options import parse_options
from playground.programs.terminal.context import TerminalCall
from playground.programs.terminal.logins import log_in, shell_of

USE_SUDO = N_("Root has no password here. Become root with `sudo -i`.")
_SHELLS = ("bash", "sh", "/bin/bash", "/bin/sh", "/usr/bin/bash")
_BUILT_INTO_THE_SHELL = ("cd", "export", "source", ".", "alias", "exit", "unset")
_SUDO_OPTIONS = {"login": "i", "shell": "s", "user=": "u", "preserve-env": "E", "non-interactive": "n", "list": "l"}


def sudo(call: TerminalCall) -> int:
    options, words = parse_options(call, "isu:EHnSkvlb", _SUDO_OPTIONS, anywhere=False)
    if not (account := _account(call, options.get("u", "root"))):
        raise ProgramError(f"unknown user {options.get('u', 'root')}")
    caller = call.files.accounts().user_name(call.host.user.uid) or ""
    if "l" in options:
        call.out(f"User {caller} may run the following commands on {call.host.name}:\n    (ALL) NOPASSWD: ALL\n")
        return 0
    state = shell_of(account, call.host.name)
    env = (call.env | {"USER": account.name, "LOGNAME": account.name} if "E" in options else state.env) | {
        "SUDO_USER": caller
    }
    while words and words[0].partition("=")[0].isidentifier() and "=" in words[0]:
        env |= dict([words.pop(0).split("=", 1)])
    state = replace(state, env=env, cwd=state.cwd if "i" in options else call.files.cwd)
    is_shell = bool({"i", "s"} & options.keys())
    if (is_shell and not words) or (words and words[0] in _SHELLS and words[1:] in ([], ["-l"], ["-i"])):
        return log_in(call, state, "logout\n" if "i" in options else "exit\n")
    if not words:
        if not {"k", "v"} & options.keys():
            call.err("usage: sudo [-EHins] [-u user] [VAR=value] [command [arg ...]]\n")
        return int(not {"k", "v"} & options.keys())
    if words[0] in _BUILT_INTO_THE_SHELL and not is_shell:
        call.err(f"sudo: {words[0]}: command not found\n")
        raise ProgramError(f'"{words[0]}" is a shell built-in command, it cannot be run directly.')
    status = call.context.run_in(call, state, shlex.join(words))
    if status == 127 and reword(call, f"bash: {words[0]}: command not found", f"sudo: {words[0]}: command not found"):
        return 1
    return status


def su(call: TerminalCall) -> int:
    call.args = ["-l" if arg == "-" else arg for arg in call.args]
    options, names = parse_options(call, "lc:s:", {"login": "l", "command=": "c", "shell=": "s"})
    if not (account := _account(call, name := next(iter(names), "root"))):
        raise ProgramError(f"user {name} does not exist or the user entry does not contain all the required fields")
    if call.host.user.uid != ROOT_UID:
        call.tip(USE_SUDO)
        raise ProgramError("Authentication failure")
    state = shell_of(account, call.host.name)
    if "l" not in options:
        state = replace(state, cwd=call.files.cwd, env=call.env | state.env)
    if "c" in options:
        return call.context.run_in(call, state, options["c"])
    return log_in(call, state, "logout\n" if "l" in options else "exit\n")


def reword(call: TerminalCall, old: str, new: str) -> bool:
    """In the errors that have been printed. Says whether there was such a one."""
    found = [at for at, (_, chunk) in enumerate(call.printed) if chunk.stream == "stderr" and old in chunk.text]
    for at in found:
        time_ms, chunk = call.printed[at]
        call.printed[at] = Printed(time_ms, Chunk("stderr", chunk.text.replace(old, new)))
    return bool(found)


def _account(call: TerminalCall, name: str) -> Account | None:
    return call.files.accounts().user(int(name[1:10]) if name[0:1] == "#" and name[1:].isdecimal() else name)
