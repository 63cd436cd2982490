"""bash's `/dev/tcp/HOST/PORT`, with which an image that has no `nc` can test a port. Nothing is sent or read."""

import errno
import os

from playground.host.call import ProgramCall
from playground.host.network import ConnectionTimedOut, Unreachable
from playground.host.processes.call import TaskCall
from playground.programs.network.caller import LAST_PORT, Caller, NoSuchHost

PREFIX = "/dev/tcp/"


def dial(call: ProgramCall, path: str) -> None:
    """Raises `OSError`."""
    host, _, port = path.removeprefix(PREFIX).partition("/")
    is_port = port.isascii() and port.isdecimal() and len(port) < 6 and int(port) <= LAST_PORT
    if not is_port or (isinstance(call, TaskCall) and call.speaker.dialect != "bash"):
        raise _failure(errno.ENOENT, path)
    if isinstance(call, TaskCall):
        call.save_files()
        call.host.watch_network()
    caller = Caller(call)
    try:
        caller.connect(caller.address_of(host), int(port), None)
    except NoSuchHost:
        call.err(f"bash: {host}: Name or service not known\n")
        raise _failure(errno.EINVAL, path) from None
    except Unreachable as error:
        failure = _failure(errno.ETIMEDOUT if isinstance(error, ConnectionTimedOut) else errno.ECONNREFUSED, path)
        call.err(f"bash: connect: {failure.strerror}\n")
        raise failure from None


def _failure(code: int, path: str) -> OSError:
    return OSError(code, os.strerror(code), path)
