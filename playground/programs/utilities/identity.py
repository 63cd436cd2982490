"""`hostname`, `id` and `whoami`."""

from playground.host.call import ProgramCall
from playground.host.processes.call import TaskCall
from playground.host.program import ProgramError

_USERS = {0: "root", 65534: "nobody"}


def hostname(call: TaskCall) -> int:
    host = call.host
    if {"-i", "-I"} & set(call.args):
        call.out(f"{host.network.address}\n")
    else:
        call.out(f"{host.full_name if {'-f', '--fqdn'} & set(call.args) else host.name}\n")
    return 0


def show_id(call: ProgramCall) -> int:
    uid, gid, groups = call.host.user
    if call.args in (["-u"], ["-g"], ["-G"]):
        call.out(" ".join(map(str, {"-u": (uid,), "-g": (gid,), "-G": groups}[call.args[0]])) + "\n")
    else:
        call.out(f"uid={_named(uid)} gid={_named(gid)} groups={','.join(map(_named, groups))}\n")
    return 0


def whoami(call: ProgramCall) -> int:
    if (uid := call.host.user.uid) not in _USERS:
        raise ProgramError(f"unknown uid {uid}")
    call.out(f"{_USERS[uid]}\n")
    return 0


def user_name(uid: int) -> str:
    return _USERS.get(uid, str(uid))


def _named(number: int) -> str:
    return f"{number}({_USERS[number]})" if number in _USERS else str(number)
