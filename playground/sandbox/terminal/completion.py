"""Tab completion of commands, files and kubectl's words."""

import logging
import re
import shlex
from functools import cache
from importlib import import_module
from typing import NamedTuple

from playground.cluster.client.machines import Systemd
from playground.cluster.cluster import Cluster
from playground.cluster.node.faults import FAULTS
from playground.host.bash.shell_state import ShellState
from playground.host.file_system import BUILT_IN_PATHS
from playground.host.files import Files
from playground.host.users import HOME
from playground.machinery.objects import name_of
from playground.programs.kubectl.client_config import current_namespace
from playground.programs.kubectl.context import Context
from playground.programs.machine import crictl, systemctl
from playground.programs.table import ABSENT_FROM_TERMINAL, KUBECTL_NAMES, TERMINAL_PROGRAMS
from playground.programs.terminal.node import node_candidates
from playground.sandbox.context import Extras

logger = logging.getLogger(__name__)

_TOKEN = re.compile(r"""(?P<operator>[;&|()`\n])|(?P<redirect>[<>])|(?:\\.?|'[^']*'?|"[^"]*"?|[^\s;&|()`<>\\'"])+""")
_BEFORE_A_COMMAND = re.compile(r"\w+=.*|if|then|elif|else|while|until|do|time|!|\{|xargs|env|command|sudo")
_SHELL_BUILTINS = ("alias", "cd", "declare", "exit", "export", "history", "read", "set", "source", "unalias", "unset")


class Completion(NamedTuple):
    """Each candidate replaces the line from `start` on, and ends in a space when it is a whole word."""

    start: int
    candidates: list[str]


def complete(line: str, cluster: Cluster, state: ShellState, files: Files, extras: Extras) -> Completion:
    start, words, redirected = _last_command(line)
    typed = _unquoted(line[start:])
    words = _from_command_name(words, state.aliases)
    candidates = None if redirected else _words_after(words, typed, cluster, state, files, extras)
    is_flag_value = typed.startswith("-") and "=" in typed
    if candidates or (candidates is not None and not is_flag_value):
        matching = sorted({word for word in candidates if word.startswith(typed)})
        return Completion(start, [word if word.endswith(("=", "/", ".", ",")) else f"{word} " for word in matching])
    if is_flag_value:
        start, typed = line.index("=", start) + 1, typed.partition("=")[2]
    return Completion(start, _file_names(typed, files, state.env.get("HOME", HOME), only_folders=words[:1] == ["cd"]))


def _words_after(
    words: list[str], typed: str, cluster: Cluster, state: ShellState, files: Files, extras: Extras
) -> list[str] | None:
    """None where a file's name comes next."""
    if not words:
        return None if "/" in typed else [*_command_names(), *extras, *state.aliases]
    if words[0] in (*KUBECTL_NAMES, "helm"):
        return _program_words("helm" if words[0] == "helm" else "kubectl", [*words[1:], typed], cluster, state, files)
    if words[0] in ("docker", "podman"):
        return _program_words("engine", [*words, typed], cluster, state, files)
    if words[0] in extras:
        namespace = current_namespace(_silent_context(cluster, state, files))
        return extras[words[0]].candidates(words[1:], cluster, namespace)
    if words[0] == "ssh":
        user, at, _ = typed.rpartition("@")
        return [user + at + name for name in cluster.machines] if all(it[:1] == "-" for it in words[1:]) else None
    if words[0] in ("systemctl", "journalctl") and (len(words) > 1 or words[0] == "journalctl"):
        return Systemd(cluster.machines[files.fs.host.name]).units
    if words in (["systemctl"], ["crictl"]):
        return list(systemctl.VERBS if words == ["systemctl"] else crictl.VERBS)
    if words[0] == "node":
        return node_candidates(words[1:], [name_of(node) for node in cluster.api.list("Node")], FAULTS)
    return None


def _last_command(line: str) -> tuple[int, list[str], bool]:
    """Where the word under the cursor starts, the words before it, and whether it follows a `<` or `>`."""
    words: list[str] = []
    redirected = False
    for token in _TOKEN.finditer(line):
        if token["operator"]:
            words, redirected = [], False
        elif token["redirect"]:
            redirected = True
        elif token.end() == len(line):
            return token.start(), words, redirected
        elif redirected:
            redirected = False
        else:
            words.append(_unquoted(token[0]))
    return len(line), words, redirected


def _from_command_name(words: list[str], aliases: dict[str, str]) -> list[str]:
    unused = dict(aliases)
    while words:
        if words[0] in unused:
            words = _last_command(f"{unused.pop(words[0])} ")[1] + words[1:]
        elif words[0] in ("watch", "timeout"):
            words = next((words[at:] for at in range(1, len(words)) if words[at][:1].isalpha()), [])
        elif _BEFORE_A_COMMAND.fullmatch(words[0]):
            words = words[1:]
        else:
            break
    return words


def _unquoted(word: str) -> str:
    for closing in ("", "'", '"', "\\"):
        try:
            return "".join(shlex.split(word + closing))
        except ValueError:
            continue
    return word


def _program_words(
    program: str, words: list[str], cluster: Cluster, state: ShellState, files: Files
) -> list[str] | None:
    # Imported on first use, like kubectl's verbs, so that `replay` starts sooner.
    completion = import_module(f"playground.programs.{program}.completion")
    try:
        candidates: list[str] | None = completion.complete(words, _silent_context(cluster, state, files))
        return candidates
    except Exception:
        logger.exception("Unexpected error in completing %s", words)
        return []


def _silent_context(cluster: Cluster, state: ShellState, files: Files) -> Context:
    def ignore(text: str) -> None:
        pass

    def never(*args: object, **kwargs: object) -> bool:
        return False

    env = {"HOME": HOME} | state.env
    return Context(cluster.client(), files, env, "", ignore, ignore, never, cluster.api.limits, ignore)


def _file_names(typed: str, files: Files, home: str, *, only_folders: bool) -> list[str]:
    folder, slash, prefix = typed.rpartition("/")
    place = re.sub(r"^(~|\$HOME)(?=/)", lambda _: home, folder + slash) or "."
    candidates = []
    for name in files.list_dir(place) if files.is_dir(place) else []:
        is_folder = files.is_dir(f"{place}/{name}")
        if name.startswith(prefix) and (prefix or not name.startswith(".")) and (is_folder or not only_folders):
            escaped = re.sub(r"""(?!^\$HOME/)[\s\\'"`$&|;()<>*?\[\]{}#!]""", r"\\\g<0>", folder + slash + name)
            candidates.append(escaped + ("/" if is_folder else " "))
    return candidates


@cache
def _command_names() -> list[str]:
    programs = [path.rpartition("/")[2] for path in BUILT_IN_PATHS if path.startswith("/usr/bin/")]
    names = {*programs, *TERMINAL_PROGRAMS, *_SHELL_BUILTINS} - ABSENT_FROM_TERMINAL
    return [name for name in names if name[0].isalpha()]
