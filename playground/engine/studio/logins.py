"""Writes commands for what an author did on another machine or as another user.

Each command logs in by itself, so a capture holds no `exit`, and any of its commands can be dropped.
"""

import difflib
import re
import shlex
from dataclasses import replace

from playground.cluster.cluster import Cluster
from playground.engine.studio.commands import becoming
from playground.host.accounts import Accounts
from playground.host.bash.shell_state import ShellState
from playground.host.users import LEARNER, ROOT_UID
from playground.programs.terminal.logins import shell_of

_PLAIN = re.compile(r"[\w./:=,@%+ -]+")
_JOIN = re.compile(r"kubeadm join \S+(?:(?: |\\\n|\t)+--(?:token|discovery-token-ca-cert-hash)[ =]\S+){2}")
_MOST_EDITS = 10


def in_login(command: str, shell: ShellState, cluster: Cluster, *, with_state: bool = True) -> str:
    """The command, run from the first shell as it ran in this one. `with_state` keeps its folder and variables."""
    machine = cluster.machines[shell.machine]
    account = Accounts(machine.read).user(shell.uid)
    script = "\n".join(
        [*(_own_state(shell_of(account, machine.name), shell) if account and with_state else ()), command]
    )
    words = ["ssh", machine.name] * (machine is not cluster.machines.first)
    if shell.uid != LEARNER.uid:
        words += ["sudo", "-i", *["-u", account.name if account else f"'#{shell.uid}'"] * (shell.uid != ROOT_UID)]
    login = " ".join(words or ["ssh", machine.name])
    if _PLAIN.fullmatch(script):
        return f"{login} {script}"
    end = "END"
    while end in script.split("\n"):
        end += "_"
    return f"{login} <<'{end}'\n{script}\n{end}"


def _own_state(fresh: ShellState, shell: ShellState) -> list[str]:
    """The commands for what the author has set since logging in."""
    given = fresh.env | {"HOSTNAME": shell.machine, "SUDO_USER": shell.env.get("SUDO_USER", "")}
    usual = [f'declare {flag} {name}="{value}"' for name, value in given.items() for flag in ("-x", "--")]
    return becoming(replace(fresh, declarations=[*fresh.declarations, *usual, "shopt -s expand_aliases"]), shell)


def with_new_token(command: str, cluster: Cluster) -> str:
    """A pasted `kubeadm join` holds a token and a hash that no other cluster has."""
    return _JOIN.sub(f"$(ssh -n {cluster.machines.first.name} sudo kubeadm token create --print-join-command)", command)


def answering(command: str, answers: list[str]) -> str:
    return (
        f"printf '%s\\n' {shlex.join(answers)} | {command}"
        if answers[1:]
        else f"echo {shlex.join(answers)} | {command}"
    )


def editing(path: str, old: str, new: str) -> str | None:
    """A `sed` for a small edit. It shows what matters, and spares the certificates in a file, which vary by cluster."""
    before, after, edits = old.splitlines(), new.splitlines(), []
    for change, start, end, new_start, new_end in difflib.SequenceMatcher(None, before, after, False).get_opcodes():
        text = "\\n".join(re.sub(r"[\\&|]", r"\\\g<0>", line) for line in after[new_start:new_end])
        if change == "insert":
            edits.append(f"{start}s|$|\\n{text}|" if start else f"1s|^|{text}\\n|")
        elif change == "delete":
            edits.append(f"{start + 1},{end}d")
        elif change == "replace":
            line = before[start]
            is_telling = len(line) < 200 and "|" not in line and [*before, *after].count(line) == 1
            pattern = re.sub(r"[\\.*^$[]", r"\\\g<0>", line)
            edits.append(f"s|^{pattern}$|{text}|" if is_telling else f"{start + 1}s|.*|{text}|")
            edits += [f"{start + 2},{end}d"] * (end > start + 1)
    if not before or not 0 < len(edits) <= _MOST_EDITS:
        return None
    return shlex.join(
        ["sed", "-i", *(edits if len(edits) == 1 else (it for edit in edits for it in ("-e", edit))), path]
    )
