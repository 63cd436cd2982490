"""`ps` and `kill`, as a container has them."""

import re

from playground.host.processes.call import TaskCall
from playground.host.program import ProgramError


def ps(call: TaskCall) -> int:
    user = call.files.accounts().user_name(call.host.user.uid) or str(call.host.user.uid)
    rows = [(1, " ".join(" ".join(call.host.main_command).split())), (7, " ".join(["ps", *call.args]))]
    call.out("PID   USER     TIME  COMMAND\n" + "".join(f"{pid:5} {user:9} 0:00 {text}\n" for pid, text in rows))
    return 0


def kill(call: TaskCall) -> int:
    """From inside, process 1 gets only the signals that it handles."""
    if call.args[-1:] != ["1"]:
        raise ProgramError("a process other than 1 is not simulated here")
    if not any(re.fullmatch("-?(SIG)?(0|9|KILL|HUP)", arg) for arg in call.args[:-1]):
        call.host.terminate()
    return 0
