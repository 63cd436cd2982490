"""The utilities that depend on a container's clock, identity or processes."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from playground.cluster.node.runtime import image_programs as programs
from playground.cluster.node.runtime.environment import hostname_of
from playground.host.bash.computing import Meter
from playground.host.call import ProgramError
from playground.host.processes.call import ContainerCall
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import dig
from playground.programs.utilities.clock import absolute_moment, parse_duration_ms
from playground.programs.utilities.listing import built_in_ls, mend_listing
from playground.programs.utilities.mended import built_in_tail, execute_alone

_DATE_SHAPES = {"": "%a %b %e %H:%M:%S UTC %Y", "-Iseconds": "%Y-%m-%dT%H:%M:%S+00:00", "-I": "%Y-%m-%d"}
_PLAIN_SHAPE = re.compile(r"\+(?:[^%\0]|%[aAbBdeFHjmMSsTYyZz])*")
_USERS = {0: "root", 65534: "nobody"}


def sleep(call: ContainerCall) -> int:
    if not call.args:
        raise ProgramError("missing operand")
    for text in call.args:
        duration_ms = parse_duration_ms(text)
        if duration_ms is None and text not in ("inf", "infinity"):
            raise ProgramError(f"invalid number '{text}'")
        call.pause(duration_ms)
    return 0


def timeout(call: ContainerCall) -> int:
    """Reached only inside a pipeline or a substitution, or with a redirection."""
    raise ProgramError("in this position it is not simulated here", 125)


def date(call: ContainerCall) -> int:
    """The common shapes are formatted here, since a loop's log asks for hundreds at once."""
    seconds, args = call.now_ms // SECOND_MS, [arg for arg in call.args if arg != "-u"]
    given = " ".join(args)
    shape = given[1:] if len(args) == 1 and _PLAIN_SHAPE.fullmatch(given) else _DATE_SHAPES.get(given)
    if shape is not None:
        call.out(datetime.fromtimestamp(seconds, UTC).strftime(shape.replace("%s", str(seconds))) + "\n")
        return 0
    at = args.index("-d") if "-d" in args else len(args)
    moment = absolute_moment("".join(args[at + 1 : at + 2]), seconds)
    return _built_in(call, ["date", "-d", moment, *args[:at], *args[at + 2 :]])


def hostname(call: ContainerCall) -> int:
    name, subdomain = hostname_of(call.pod), call.pod["spec"].get("subdomain")
    if {"-i", "-I"} & set(call.args):
        name = call.pod["status"]["podIP"]
    elif subdomain and {"-f", "--fqdn"} & set(call.args):
        name += f".{subdomain}.{call.pod['metadata']['namespace']}.svc.cluster.local"
    call.out(f"{name}\n")
    return 0


def identity(call: ContainerCall) -> int:
    user, context = call.box.user_id, dig(call.pod, "spec", "securityContext", default={})
    group = dig(call.box.spec, "securityContext", "runAsGroup", default=context.get("runAsGroup", 0))
    groups = sorted({group, context.get("fsGroup", group), *context.get("supplementalGroups", ())})
    if call.name == "whoami":
        if user not in _USERS:
            raise ProgramError(f"unknown uid {user}")
        call.out(f"{_USERS[user]}\n")
    elif call.args in (["-u"], ["-g"], ["-G"]):
        call.out(" ".join(map(str, {"-u": [user], "-g": [group], "-G": groups}[call.args[0]])) + "\n")
    else:
        call.out(f"uid={_named(user)} gid={_named(group)} groups={','.join(map(_named, groups))}\n")
    return 0


def ps(call: ContainerCall) -> int:
    run, user = call.box.run, _USERS.get(call.box.user_id, call.box.user_id)
    main = dig(run, "process", "argv") or run["servers"][0].get("argv", call.image["command"])
    rows = [(1, " ".join(" ".join(main).split())), (7, " ".join(["ps", *call.args]))]
    call.out("PID   USER     TIME  COMMAND\n" + "".join(f"{pid:5} {user!s:9} 0:00 {text}\n" for pid, text in rows))
    return 0


def kill(call: ContainerCall) -> int:
    """From inside, process 1 gets only the signals that it handles."""
    if call.args[-1:] != ["1"]:
        raise ProgramError("a process other than 1 is not simulated here")
    run = call.box.run
    stops = not any(re.fullmatch("-?(SIG)?(0|9|KILL|HUP)", arg) for arg in call.args[:-1])
    if stops and (run.get("servers") or dig(run, "process", "handles_term")):
        call.runtime.end(call.pod, call.box.spec["name"], 0)
    return 0


def mktemp(call: ContainerCall) -> int:
    path = f"/tmp/tmp.{call.roll() % 16**6:06x}"
    call.files.make_dir(path) if "-d" in call.args else call.files.write(path, b"")
    call.out(f"{path}\n")
    return 0


def ls(call: ContainerCall) -> int:
    return _built_in(call, built_in_ls(call.args), partial(mend_listing, call.args, call.files, "root", call.now_ms))


def which(call: ContainerCall) -> int:
    """bashkit's would also find the commands that only say "not found"."""
    names = [arg for arg in call.args if not arg.startswith("-")]
    found = [name for name in names if call.files.exists(f"/usr/bin/{name}") or name in programs.names_in(call.image)]
    call.out("".join(f"/usr/bin/{name}\n" for name in found))
    return int(not found or found != names)


def tail(call: ContainerCall) -> int:
    """With `-f`, the statement is run again whenever a file has grown, and then gets only what is new."""
    args, count, paths, flags = iter(call.args), "10", [], ""
    for arg in args:
        if found := re.fullmatch(r"-([fFq]*)(?:n(.*)|(\d+)([fF]?))?", arg):
            flags += found[1] + (found[4] or "")
            count = found[3] or (count if found[2] is None else found[2] or next(args, ""))
        elif arg.startswith("-"):
            flags += "f" if arg.startswith("--follow") else "?"
        else:
            paths.append(arg)
    if "f" not in flags.lower() or not paths:
        return _built_in(call, built_in_tail(call.args))
    if not re.fullmatch(r"\+?[0-9]{1,9}", count):
        raise ProgramError(f"invalid number '{count}'")
    earlier, sizes = call.task.get("follows", {}), {}
    for path in paths:
        absolute = call.files.absolute(path)
        try:
            content = call.files.read(path)
        except OSError as error:
            if absolute not in earlier:
                call.err(f"tail: can't open '{path}': {error.strerror}\n")
            if "F" in flags:
                sizes[absolute] = 0
            continue
        sizes[absolute] = len(content)
        if absolute in earlier:
            new = content[earlier[absolute] :] if earlier[absolute] <= len(content) else content
        else:
            lines = content.splitlines(keepends=True)
            new = b"".join(lines[max(0, int(count) - 1 if count[0] == "+" else len(lines) - int(count)) :])
        call.out(new.decode(errors="replace"))
    if not sizes:
        raise ProgramError("no files")
    call.task["follows"] = sizes
    return 0


def _named(number: int) -> str:
    return f"{number}({_USERS[number]})" if number in _USERS else str(number)


def _built_in(call: ContainerCall, words: list[str], mend: Callable[[str], str] = str) -> int:
    result = execute_alone(words, call.stdin, call.files, {}, Meter(call.api.limits))
    call.out(mend(result.stdout))
    call.err(result.stderr)
    return result.exit_code
