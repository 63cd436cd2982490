"""Opening a shell as some user on some machine, as `ssh`, `sudo` and `chroot /host` do."""

import shlex

from playground.host.accounts import Account
from playground.host.bash.shell_state import ShellState
from playground.host.users import ROOT_UID
from playground.programs.terminal.context import Login, TerminalCall

ROOTS_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def shell_of(account: Account, machine: str) -> ShellState:
    """As after logging in."""
    env = ShellState().env | {"HOME": account.home, "USER": account.name, "LOGNAME": account.name}
    env |= {"PATH": ROOTS_PATH} if account.uid == ROOT_UID else {}
    # bashkit sets this variable itself, whatever the environment says.
    declarations = [*ShellState().declarations, f"export USER={shlex.quote(account.name)}"]
    return ShellState(account.home, env=env, declarations=declarations, machine=machine, uid=account.uid)


def log_in(call: TerminalCall, state: ShellState, farewell: str) -> int:
    """A shell reads its commands from the terminal, or else from standard input."""
    head = call.foreground(call)
    if head and not head.tail.strip() and not call.stdin:
        call.context.logins.append(Login(state, farewell))
        return 0
    script, call.stdin = call.stdin, ""
    return call.context.run_in(call, state, script) if script.strip() else 0
