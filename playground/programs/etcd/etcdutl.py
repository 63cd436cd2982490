"""`etcdutl`: what is done with a snapshot's file, without a running etcd."""

import posixpath
import zlib

from playground.host.call import ProgramCall
from playground.machinery import etcd_snapshots
from playground.machinery.etcd_snapshots import DATABASE, IN_USE, WAL, Snapshot
from playground.machinery.go.golang import quote
from playground.programs.cobra import Command, unsimulated_flags
from playground.programs.etcd.call import BAD_ARGUMENTS, VERSION, WRITE_OUT, EtcdCall, EtcdError, reason, run, size_of
from playground.programs.kubectl.flags import Flag

_SOURCE = "snapshot/v3_snapshot.go"
RESTORE_FLAGS = (
    Flag("data-dir", "The new data folder. It must be empty or missing."),
    Flag("name", "The member's name.", default="default"),
    Flag("initial-cluster", "The members, as NAME=URL.", default="default=http://localhost:2380"),
    Flag("initial-advertise-peer-urls", "Where its peers reach this member.", default="http://localhost:2380"),
    Flag("initial-cluster-token", "Tells this cluster from others.", default="etcd-cluster"),
    Flag("skip-hash-check", "Accept a file that was copied from a data folder.", "bool"),
    Flag("bump-revision", "Add this to the revision.", "int"),
    Flag("mark-compacted", "Mark the revision as compacted, so that watches start again.", "bool"),
    *unsimulated_flags(valued="wal-dir"),
)


def status(call: EtcdCall) -> None:
    content = call.read(_path(call, "status"), verb="stat")
    snapshot, checksum = _unpacked(content, "invalid database"), zlib.crc32(content)
    data = {"hash": checksum, "revision": snapshot.revision, "totalKey": snapshot.keys, "totalSize": snapshot.size}
    header = ["HASH", "REVISION", "TOTAL KEYS", "TOTAL SIZE"]
    row = [f"{checksum:x}", snapshot.revision, snapshot.keys, size_of(snapshot.size)]
    if _is_old(call):
        call.show(header, [row], data)
    else:
        call.show([*header, "VERSION"], [[*row, "3.6.0"]], data | {"version": "3.6.0"})


def restore(call: EtcdCall) -> None:
    path, flags, files = _path(call, "restore"), call.flags, call.program.files
    if bool(flags["bump-revision"]) != flags["mark-compacted"]:
        raise EtcdError("--mark-compacted required if --revision-bump > 0", BAD_ARGUMENTS)
    folder, own_urls = flags["data-dir"] or f"{flags['name']}.etcd", flags["initial-advertise-peer-urls"]
    members = dict(member.partition("=")[::2] for member in flags["initial-cluster"].split(","))
    if flags["name"] not in members:
        raise EtcdError(f"couldn't find local name {quote(flags['name'])} in the initial cluster configuration")
    if (url := members[flags["name"]]) != own_urls:
        both = " != ".join(f"{quote(it)}(resolved from {quote(it)})" for it in (own_urls, url))
        missing = f"but missing from --initial-advertise-peer-urls={own_urls} ({both})"
        raise EtcdError(f"--initial-cluster has {flags['name']}={url} {missing}")
    if files.exists(folder) and not (files.is_dir(folder) and files.may(folder, "r") and not files.list_dir(folder)):
        why = "exists" if _is_old(call) else "not empty or could not be read"
        raise EtcdError(f"data-dir {quote(folder)} {why}")
    inside = posixpath.join(folder, "member")
    places = {"path": path, "wal_dir": f"{inside}/wal", "data_dir": folder, "snap_dir": f"{inside}/snap"}
    call.log("info", f"{_SOURCE}:305", "restoring snapshot", **places)
    content = call.read(path)
    _unpacked(
        content,
        f"seek {path}: invalid argument" if len(content) < 32 else "snapshot missing hash but --skip-hash-check=false",
    )
    try:
        for made in (it for it in (folder, inside, f"{inside}/snap", f"{inside}/wal") if not files.exists(it)):
            files.make_dir(made, parents=True)
            files.chmod(made, 0o700)
        for name, written in (
            (DATABASE, content),
            ("member/snap/0000000000000001-0000000000000001.snap", b""),
            (WAL, b""),
        ):
            files.write(posixpath.join(folder, name), written)
            files.chmod(posixpath.join(folder, name), 0o600)
    except OSError as error:
        raise EtcdError(f"mkdir {folder}: {reason(error)}") from None
    peer = {"added_peer_id": f"{etcd_snapshots.member_id(url):x}", "added_peer_peer_urls": [url]}
    call.log("info", "membership/cluster.go:424", "added member", local_member_id="0", **peer)
    call.log("info", f"{_SOURCE}:333", "restored snapshot", **places)


def _is_old(call: EtcdCall) -> bool:
    """`etcdctl` does this as its version 3.4 did."""
    return call.program.name == "etcdctl"


def _path(call: EtcdCall, verb: str) -> str:
    if len(call.args) != 1:
        raise EtcdError(f"snapshot {verb} requires exactly one argument", BAD_ARGUMENTS)
    return call.args[0]


def _unpacked(content: bytes, otherwise: str) -> Snapshot:
    if content.startswith(IN_USE):
        raise EtcdError("reading the database of a running etcd is not simulated here: use etcdctl snapshot save")
    if not (snapshot := etcd_snapshots.unpack(content)):
        raise EtcdError(
            "the snapshot's sha256 does not match its content" if etcd_snapshots.is_damaged(content) else otherwise
        )
    return snapshot


_SNAPSHOT = (
    Command("restore", "Make a data folder from a snapshot", restore, RESTORE_FLAGS, usage="<filename>"),
    Command("status", "Show a snapshot's revision, keys and size", status, usage="<filename>"),
)
ROOT: Command[EtcdCall] = Command(
    "etcdutl",
    "Works on etcd's files, without a running etcd.",
    flags=[WRITE_OUT],
    subcommands=[
        Command("snapshot", "Look at a snapshot, or restore it", subcommands=_SNAPSHOT),
        Command(
            "version", "Print the version", lambda call: call.out(f"etcdutl version: {VERSION}", "API version: 3.6")
        ),
        *(Command(name, "") for name in ("backup", "completion", "defrag", "hashkv", "migrate")),
    ],
)


def etcdutl(call: ProgramCall) -> int:
    return run(ROOT, call)
