"""busybox's httpd."""

from playground.host.processes.call import TaskCall
from playground.host.processes.process_host import Listener
from playground.host.program import ProgramError
from playground.programs.network.caller import Caller, port_of


def httpd(call: TaskCall) -> int:
    pairs, _ = Caller(call).options("fvp:h:")
    options = dict(pairs)
    root, (address, _, port) = options.get("h", "."), options.get("p", "80").rpartition(":")
    if not call.files.is_dir(root):
        raise ProgramError(f"can't change directory to '{root}': No such file or directory")
    verbosity = "".join(name for name, _ in pairs if name == "v")
    listen(call, Listener("httpd", port_of(port), address, call.files.absolute(root).rstrip("/"), verbosity))
    if "f" in options:
        call.pause(None, "the server to end")
    return 0


def listen(call: TaskCall, listener: Listener) -> None:
    address = "" if listener.address in ("0.0.0.0", "[::]") else listener.address.replace("localhost", "127.0.0.1")
    if not call.host.may_bind(listener.port):
        raise ProgramError("bind: Permission denied")
    call.save_files()
    task = 0 if call.running.process.guest_of else call.task.id
    if not call.host.listen(listener._replace(address=address, task=task), call.now_ms):
        raise ProgramError("bind: Address already in use")
