"""`hostname`, `id`, `groups` and `whoami`."""

from playground.host.call import ProgramCall
from playground.host.processes.call import TaskCall
from playground.host.program import ProgramError
from playground.programs.options import parse_options
from playground.programs.utilities.failures import is_busybox


def hostname(call: TaskCall) -> int:
    long = {"fqdn": "f", "long": "f", "short": "s", "domain": "d", "ip-address": "i"}
    (options, names), host = parse_options(call, "fsdiI", long), call.host
    if names and host.user.can("SYS_ADMIN"):
        raise ProgramError("changing the name is not simulated here")
    if names:
        gnu = "you must be root to change the host name"
        raise ProgramError("sethostname: Operation not permitted" if is_busybox(call) else gnu)
    if {"i", "I"} & options.keys():
        call.out(f"{host.network.address}{' ' * ('I' in options)}\n")
    elif "d" in options:
        call.out(f"{domain}\n" if (domain := host.full_name.partition(".")[2]) else "")
    else:
        call.out(f"{host.full_name if 'f' in options else host.name.partition('.')[0] if options else host.name}\n")
    return 0


def show_id(call: ProgramCall) -> int:
    options, names = parse_options(call, "ugGnr", {"user": "u", "group": "g", "groups": "G", "name": "n"})
    accounts, (uid, gid, groups, _) = call.files.accounts(), call.host.user
    if names:
        if not (account := accounts.user(int(names[0][:10]) if names[0].isdecimal() else names[0])):
            raise ProgramError(f"unknown user {names[0]}" if is_busybox(call) else f"'{names[0]}': no such user")
        uid, gid, groups = account.uid, account.gid, (account.gid, *accounts.groups_with(account.name))
    if call.name == "groups":
        options = {"G": "", "n": ""}
    own_first = list(dict.fromkeys([gid, *groups]))
    if not (chosen := next((letter for letter in "ugG" if letter in options), "")):
        listed = ",".join(_named(it, accounts.group_name(it)) for it in (groups if is_busybox(call) else own_first))
        user, group = _named(uid, accounts.user_name(uid)), _named(gid, accounts.group_name(gid))
        call.out(f"uid={user} gid={group} groups={listed}\n")
        return 0
    name_of, what = (accounts.user_name, "user") if chosen == "u" else (accounts.group_name, "group")
    numbers = {"u": [uid], "g": [gid], "G": own_first}[chosen]
    nameless = [it for it in numbers if "n" in options and not name_of(it)]
    for number in nameless:
        call.err(f"{call.name}: {'unknown' if is_busybox(call) else f'cannot find name for {what}'} ID {number}\n")
    call.out(" ".join(("n" in options and name_of(it)) or str(it) for it in numbers) + "\n")
    return int(bool(nameless))


def whoami(call: ProgramCall) -> int:
    if not (name := call.files.accounts().user_name(uid := call.host.user.uid)):
        raise ProgramError(f"unknown uid {uid}" if is_busybox(call) else f"cannot find name for user ID {uid}")
    call.out(f"{name}\n")
    return 0


def _named(number: int, name: str | None) -> str:
    return f"{number}({name})" if name else str(number)
