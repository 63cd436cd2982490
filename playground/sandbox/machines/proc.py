"""A machine's /proc: its processes' command lines, its swap and its kernel's parameters."""

from playground.cluster.client.machines import MachineAccess
from playground.cluster.node.machines import kernel
from playground.host.tree import Tree, file_entry, with_folders
from playground.programs.machine.processes import processes_of

_SWAPS = "Filename\t\t\t\tType\t\tSize\t\tUsed\t\tPriority\n"


def path_of(parameter: str) -> str:
    return f"/proc/sys/{parameter.replace('.', '/')}"


def proc_files(machines: MachineAccess, name: str) -> Tree:
    machine = machines[name]
    texts = {"/proc/swaps": _SWAPS + "".join(f"{it:40}file\t\t2097148\t\t0\t\t-2\n" for it in machine.state.swap)}
    for process in processes_of(machines, name):
        texts[f"/proc/{process.pid}/cmdline"] = "".join(f"{word}\0" for word in process.argv)
        texts[f"/proc/{process.pid}/comm"] = f"{process.name}\n"
    files = {path: file_entry(text.encode(), 0o444) for path, text in texts.items()}
    parameters = {path_of(key): file_entry(f"{value}\n".encode()) for key, value in kernel.sysctls(machine).items()}
    return {path: entry for path, entry in with_folders(files | parameters).items() if path != "/proc"}
