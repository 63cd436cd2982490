"""`ssh` and `scp`. They reach the cluster's machines and nothing else, and ask for no key."""

import posixpath
import re
import shlex
from dataclasses import replace

from playground.host.accounts import Accounts
from playground.host.bash.shell_state import ShellState
from playground.host.output import text_of
from playground.host.program import ProgramError
from playground.messages import N_
from playground.programs.machine.users import reword
from playground.programs.options import parse_options
from playground.programs.terminal.context import TerminalCall, command_line
from playground.programs.terminal.logins import log_in, shell_of

FAILED = 255
ONLY_NODES = N_("ssh reaches the machines of this cluster. `kubectl get nodes` lists their names.")
_SSH_OPTIONS = "46AaCnqTtvxXl:i:o:p:F:NfL:R:D:J:"
_ADDRESS = re.compile(r"[\d.]+")
_REMOTE = re.compile(r"([^/:]+):(.*)", re.DOTALL)


def ssh(call: TerminalCall) -> int:
    options, words = parse_options(call, _SSH_OPTIONS, {}, anywhere=False)
    if not words:
        call.err("usage: ssh [-nqTt] [-l login_name] [-o option] destination [command [argument ...]]\n")
        return FAILED
    destination, *call.args = words
    more, command = parse_options(call, _SSH_OPTIONS, {}, anywhere=False)
    options |= more
    if forwarding := next((letter for letter in "NfLRDJ" if letter in options), None):
        raise ProgramError(f"the option '{forwarding}' is not simulated here", FAILED)
    if (state := _connect(call, destination, options.get("l"), options.get("p", "22"))) is None:
        return FAILED
    closed = f"Connection to {destination.rpartition('@')[2]} closed.\n"
    call.stdin *= "n" not in options
    if not command:
        return log_in(call, state, f"logout\n{closed}")
    status = call.context.run_in(call, state, " ".join(command), closed * ("t" in options))
    if reword(call, "bash: syntax error near", "bash: -c: line 1: syntax error near"):
        call.err(f"bash: -c: line 1: `{' '.join(command)}'\n")
    for name in set(re.findall(r"^bash: (\S+): command not found$", text_of(call.printed, "stderr"), re.MULTILINE)):
        reword(call, f"bash: {name}: command", f"bash: line 1: {name}: command")
    return status


def scp(call: TerminalCall) -> int:
    options, words = parse_options(call, "346BCpqrvi:o:P:F:", {})
    if len(words) < 2:
        call.err("usage: scp [-pqr] [-o option] source ... target\n")
        return 1
    ends = [_end(call, word, options.get("P", "22")) for word in words]
    if None in ends:
        call.err("scp: Connection closed\n")
        return FAILED
    *sources, (target, destination) = filter(None, ends)
    status = 0
    for source, pattern in sources:
        # The other machine's shell expands a pattern. This one's has done so already.
        names = re.sub(r"[^\w*?/.~\[\]-]", r"\\\g<0>", pattern)
        for path in _run(call, source, f"printf '%s\\n' {names}")[1].splitlines():
            status |= _copy(call, source, path, target, destination, is_recursive="r" in options)
    return status


def _connect(call: TerminalCall, destination: str, user: str | None, port: str) -> ShellState | None:
    """None once it has said why not."""
    named, _, host = destination.rpartition("@")
    rows = (
        line.partition("#")[0].split()
        for line in (call.host.read("/etc/hosts") or b"").decode(errors="replace").splitlines()
    )
    address = host if _ADDRESS.fullmatch(host) else next((row[0] for row in rows if host in row[1:]), "")
    with call.context.machines(command_line(call)) as machines:
        machine = machines[call.host.name] if address.startswith("127.") else machines.find(address)
    user = named or user or call.files.accounts().user_name(call.host.user.uid) or ""
    if not address:
        call.err(f"ssh: Could not resolve hostname {host}: Temporary failure in name resolution\n")
    elif not machine or port != "22":
        call.err(
            f"ssh: connect to host {host} port {port}: {'Connection refused' if machine else 'No route to host'}\n"
        )
    elif not (account := Accounts(machine.read).user(user)) or not machine.entry(account.home):
        call.err(f"{user}@{host}: Permission denied (publickey).\n")
    else:
        return shell_of(account, machine.name)
    if not machine:
        call.tip(ONLY_NODES)
    return None


def _end(call: TerminalCall, word: str, port: str) -> tuple[ShellState, str] | None:
    """The shell in which a path of scp's counts, and the path."""
    if not (remote := _REMOTE.fullmatch(word)):
        return ShellState(call.files.cwd, env=call.env, machine=call.host.name, uid=call.host.user.uid), word
    state = _connect(call, remote[1], None, port)
    return (state, re.sub(r"^~(?=/|$)", state.cwd, remote[2]) or ".") if state else None


def _copy(
    call: TerminalCall, source: ShellState, path: str, target: ShellState, destination: str, *, is_recursive: bool
) -> int:
    is_up = target.machine != call.host.name
    failed, found = _run(call, source, f"stat -L -c '%a %F' {shlex.quote(path)}")
    if failed:
        return _fail(call, f"stat local {_quoted(path)}: {found}" if is_up else f"{path}: {found}") and (
            FAILED if is_up else 1
        )
    if not _run(call, target, f"test -d {shlex.quote(destination)}")[0]:
        destination = posixpath.join(destination, posixpath.basename(path.rstrip("/")))
    there = shlex.quote(destination)
    if "directory" in found:
        if not is_recursive and is_up:
            _fail(call, f"local {_quoted(path)} is not a regular file")
            return _fail(call, f"failed to upload file {path} to {posixpath.dirname(destination) or destination}")
        if not is_recursive:
            return _fail(call, f"download {path}/: not a regular file")
        failed, why = _run(call, target, f"mkdir -p {there}")
        if failed:
            return _fail(call, f"{destination}: {why}")
        names = _run(call, source, f"ls -A {shlex.quote(path)}")[1].splitlines()
        return max(
            (_copy(call, source, f"{path}/{name}", target, destination, is_recursive=True) for name in names), default=0
        )
    failed, content = _run(call, source, f"cat {shlex.quote(path)}")
    if failed:
        return _fail(call, f"{'open local' if is_up else 'remote open'} {_quoted(path)}: {content}")
    is_new = _run(call, target, f"test -e {there}")[0]
    failed, why = _run(
        call, target, f"tee {there} >/dev/null" + f" && chmod {found.split()[0]} {there}" * bool(is_new), content
    )
    if failed and is_up:
        _fail(call, f"dest open {_quoted(destination)}: {why}")
        return _fail(call, f"failed to upload file {path} to {destination}")
    return failed and _fail(call, f"open local {_quoted(destination)}: {why}")


def _run(call: TerminalCall, state: ShellState, script: str, stdin: str = "") -> tuple[int, str]:
    """The status, and the output or else the reason."""
    inner = replace(call, stdin=stdin, printed=[], foreground=lambda call: None)
    status = call.context.run_in(inner, state, script)
    return status, text_of(inner.printed, "stderr").strip().rpartition(": ")[2] if status else text_of(
        inner.printed, "stdout"
    )


def _fail(call: TerminalCall, problem: str) -> int:
    call.err(f"scp: {problem}\n")
    return 1


def _quoted(path: str) -> str:
    return f'"{path}"'
