"""The files of /proc, which are worked out for each statement that may look at them."""

from collections.abc import Sequence

from playground.host.processes.process_host import ProcessHost
from playground.host.processes.table import ProcessRow
from playground.host.tree import FOLDER, Entry, file_entry, with_folders

LOG_STREAMS = ("/1/fd/1", "/1/fd/2")


def proc_files(host: ProcessHost, rows: Sequence[ProcessRow], own_pid: int, *, with_roots: bool) -> dict[str, Entry]:
    """By their paths under /proc."""
    texts = dict(host.kernel_files()) | dict.fromkeys(LOG_STREAMS, "")
    files: dict[str, Entry] = {}
    for row in rows:
        own = {
            "cmdline": f"{row.title}\0" if row.title else "".join(f"{word}\0" for word in row.argv),
            "comm": f"{row.name}\n",
            "status": _status(row, is_running=row.pid == own_pid),
            "cgroup": "0::/\n",
            "mounts": texts["/mounts"] if row.host is host else row.host.kernel_files()["/mounts"],
        }
        may_trace = host.user.can("SYS_PTRACE") or row.uid == host.user.uid
        if may_trace:
            own["environ"] = "".join(f"{name}={value}\0" for name, value in row.host.env.items())
        else:
            files[f"/{row.pid}/environ"] = file_entry(b"", 0, row.uid)
            files[f"/{row.pid}/root"] = Entry("directory", 0, b"", row.uid)
        if may_trace and with_roots and row.host.disk is not host.disk:
            files |= {f"/{row.pid}/root{path}": entry for path, entry in {"": FOLDER, **row.host.files()}.items()}
        elif may_trace:
            files[f"/{row.pid}/root"] = Entry("symlink", 0o777, b"/")
        texts |= {f"/{row.pid}/{name}": text for name, text in own.items()}
    files["/self"] = Entry("symlink", 0o777, str(own_pid).encode())
    return with_folders(files | {path: file_entry(text.encode(), 0o444) for path, text in texts.items()})


def _status(row: ProcessRow, *, is_running: bool) -> str:
    user = row.host.user
    fields = {
        "Name": row.name,
        "Umask": "0022",
        "State": "R (running)" if is_running else "S (sleeping)",
        "Tgid": row.pid,
        "Ngid": 0,
        "Pid": row.pid,
        "PPid": row.parent,
        "TracerPid": 0,
        "Uid": "\t".join([str(row.uid)] * 4),
        "Gid": "\t".join([str(user.gid if row.uid == user.uid else row.uid)] * 4),
        "FDSize": 64,
        "Groups": "".join(f"{gid} " for gid in user.groups),
        "Threads": 1,
        **row.host.privileges(),
    }
    return "".join(f"{name}:\t{value}\n" for name, value in fields.items())
