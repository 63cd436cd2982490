"""`etcdctl`."""

import base64
from collections.abc import Callable

from playground.cluster.client.etcd import EtcdConnection, KeyValue
from playground.host.call import ProgramCall
from playground.host.raw import as_bytes, as_text
from playground.machinery import etcd_snapshots
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json
from playground.messages import N_
from playground.programs.cobra import Command, unsimulated_flags
from playground.programs.etcd import etcdutl
from playground.programs.etcd.call import (
    BAD_ARGUMENTS,
    INTERRUPTED,
    VERSION,
    WRITE_OUT,
    EtcdCall,
    EtcdError,
    compact,
    reason,
    run,
    size_of,
)
from playground.programs.etcd.dialing import DEADLINE, connect, connect_to, give_up
from playground.programs.kubectl.flags import Flag

USE_ETCDUTL = N_(
    "Since etcd 3.6, only `etcdutl` restores a snapshot or shows its status. Older versions of `etcdctl` do it too."
)
_TERM, _QUOTA_BYTES, _TOOK = 2, 2**31, "7.212481ms"
_STATUS = (
    *(
        "ENDPOINT",
        "ID",
        "VERSION",
        "STORAGE VERSION",
        "DB SIZE",
        "IN USE",
        "PERCENTAGE NOT IN USE",
        "QUOTA",
        "IS LEADER",
    ),
    *(
        "IS LEARNER",
        "RAFT TERM",
        "RAFT INDEX",
        "RAFT APPLIED INDEX",
        "ERRORS",
        "DOWNGRADE TARGET VERSION",
        "DOWNGRADE ENABLED",
    ),
)


def _get(call: EtcdCall) -> None:
    flags = call.flags
    if not call.args:
        raise EtcdError("get command needs one argument as key and an optional argument as range_end", BAD_ARGUMENTS)
    etcd = connect(call)
    found = _in_range(call, etcd)
    ordered = found[::-1] if flags["order"].upper() == "DESCEND" else found
    shown = [] if flags["count-only"] else ordered[: flags["limit"] if flags["limit"] > 0 else None]
    if flags["write-out"] == "fields":
        call.out(*_fields(etcd, shown, len(found), with_values=not flags["keys-only"]))
    elif flags["count-only"]:
        raise EtcdError("--count-only is only for `--write-out=fields`", BAD_ARGUMENTS)
    elif flags["write-out"] == "json":
        listed = [_key_data(it, with_value=not flags["keys-only"]) for it in shown]
        rest = {"kvs": listed, "more": bool(shown) and len(shown) < len(found), "count": len(found)}
        call.out(compact({"header": _header(etcd)} | {name: value for name, value in rest.items() if value}))
    elif flags["write-out"] == "table":
        raise EtcdError("table not supported as output format", 4)
    else:
        for it in shown:
            call.out(*[it.key] * (not flags["print-value-only"]), "" if flags["keys-only"] else as_text(it.value))


def _put(call: EtcdCall) -> None:
    if len(call.args) not in (1, 2) or not (call.args[1:] or call.program.stdin):
        raise EtcdError("put command needs 1 argument and input from stdin or 2 arguments", BAD_ARGUMENTS)
    if call.args[0].startswith("/registry/"):
        raise EtcdError("writing under /registry is not simulated here")
    if problem := connect(call).put(call.args[0], as_bytes(call.args[1] if call.args[1:] else call.program.stdin)):
        raise EtcdError(problem)
    call.out("OK")


def _delete(call: EtcdCall) -> None:
    if len(call.args) not in (1, 2):
        raise EtcdError("del command needs one argument as key and an optional argument as range_end", BAD_ARGUMENTS)
    etcd = connect(call)
    found = _in_range(call, etcd)
    etcd.delete(found)
    call.out(str(len(found)))


def _in_range(call: EtcdCall, etcd: EtcdConnection) -> list[KeyValue]:
    flags, (start, *end) = call.flags, call.args
    if flags["prefix"] and flags["from-key"]:
        raise EtcdError("`--prefix` and `--from-key` cannot be set at the same time, choose one", BAD_ARGUMENTS)
    if flags["prefix"]:
        return [it for it in etcd.key_values() if it.key.startswith(start)]
    if flags["from-key"] or end:
        return [it for it in etcd.key_values() if start <= it.key and (flags["from-key"] or it.key < end[0])]
    if not start:
        raise EtcdError("etcdserver: key is not provided")
    return [it for it in etcd.key_values() if it.key == start]


def _key_data(it: KeyValue, *, with_value: bool) -> Json:
    data = {"key": base64.b64encode(as_bytes(it.key)).decode(), "mod_revision": it.revision}
    return data | ({"value": base64.b64encode(it.value).decode()} if with_value else {})


def _fields(etcd: EtcdConnection, shown: list[KeyValue], count: int, *, with_values: bool) -> list[str]:
    pairs = list(zip(("ClusterID", "MemberID", "Revision", "RaftTerm"), _header(etcd).values(), strict=True))
    for it in shown:
        value = quote(as_text(it.value) * with_values)
        pairs += [("Key", quote(it.key)), ("ModRevision", it.revision), ("Value", value), ("Lease", 0)]
    pairs += [("More", str(0 < len(shown) < count).lower()), ("Count", count)]
    return [f'"{name}" : {value}' for name, value in pairs]


def _header(etcd: EtcdConnection, *, with_revision: bool = True) -> Json:
    ids = {"cluster_id": etcd_snapshots.member_id("cluster"), "member_id": etcd.member.id}
    return ids | ({"revision": etcd.revision} if with_revision else {}) | {"raft_term": _TERM}


def _members(call: EtcdCall) -> None:
    etcd = connect(call)
    members = etcd.members()
    listed = [
        {"ID": it.id, "name": it.name, "peerURLs": [it.peer_url], "clientURLs": [it.client_url]} for it in members
    ]
    call.show(
        ("ID", "STATUS", "NAME", "PEER ADDRS", "CLIENT ADDRS", "IS LEARNER"),
        [(f"{it.id:x}", "started", it.name, it.peer_url, it.client_url, False) for it in members],
        {"header": _header(etcd, with_revision=False), "members": listed},
    )


def _endpoints(call: EtcdCall) -> list[str]:
    return [it.client_url for it in connect(call).members()] if call.flags["cluster"] else list(call.flags["endpoints"])


def _health(call: EtcdCall) -> None:
    rows = []
    for endpoint in _endpoints(call):
        found = connect_to(call, endpoint)
        if not (is_healthy := isinstance(found, EtcdConnection) and found.has_quorum):
            give_up(call, endpoint, found if isinstance(found, str) else DEADLINE)
        rows.append((endpoint, is_healthy, _TOOK if is_healthy else "5.001287613s", "" if is_healthy else DEADLINE))
    if call.flags["write-out"] != "simple":
        listed = [
            {"endpoint": it[0], "health": it[1], "took": it[2]} | ({"error": it[3]} if it[3] else {}) for it in rows
        ]
        call.show(("ENDPOINT", "HEALTH", "TOOK", "ERROR"), rows, listed)
    for endpoint, is_healthy, took, error in rows if call.flags["write-out"] == "simple" else ():
        if is_healthy:
            call.out(f"{endpoint} is healthy: successfully committed proposal: took = {took}")
        else:
            call.program.err(f"{endpoint} is unhealthy: failed to commit proposal: {error}\n")
    if not all(row[1] for row in rows):
        raise EtcdError("unhealthy cluster")


def _each_member(call: EtcdCall, complaint: str) -> tuple[dict[str, EtcdConnection], int]:
    """Those that answer, and the exit status."""
    reached, endpoints = {}, _endpoints(call)
    for endpoint in endpoints:
        if isinstance(found := connect_to(call, endpoint), str):
            give_up(call, endpoint, found)
            call.program.err(f"{complaint.format(endpoint)} ({DEADLINE})\n")
        else:
            reached[endpoint] = found
    return reached, int(len(reached) < len(set(endpoints)))


def _status(call: EtcdCall) -> int:
    reached, status = _each_member(call, "Failed to get the status of endpoint {}")
    rows, listed = [], []
    for endpoint, etcd in reached.items():
        size, index, leader = etcd.size, etcd.revision + 25, etcd.leader_id
        sizes = size_of(size), size_of(size), "0%", "2.1 GB"
        raft = leader == etcd.member.id, False, _TERM, index, index, "" if leader else "etcdserver: no leader"
        rows.append((endpoint, f"{etcd.member.id:x}", VERSION, "3.6.0", *sizes, *raft, "", False))
        data = {"header": _header(etcd), "version": VERSION, "dbSize": size, "leader": leader, "raftIndex": index}
        data |= {"raftTerm": _TERM, "raftAppliedIndex": index, "dbSizeInUse": size, "storageVersion": "3.6.0"}
        listed.append({"Endpoint": endpoint, "Status": data | {"dbSizeQuota": _QUOTA_BYTES, "downgradeInfo": {}}})
    call.show(_STATUS, rows, listed)
    return status


def _defragment(call: EtcdCall) -> int:
    reached, status = _each_member(call, "Failed to defragment etcd member[{}].")
    call.out(*(f"Finished defragmenting etcd member[{endpoint}]. took {_TOOK}" for endpoint in reached))
    return status


def _list_alarms(call: EtcdCall) -> None:
    """A database here never outgrows its quota, so there are none."""
    connect(call)


def _save(call: EtcdCall) -> None:
    if len(call.args) != 1:
        raise EtcdError("snapshot save expects one argument", BAD_ARGUMENTS)
    (path,), (endpoint, *others), files = call.args, call.flags["endpoints"] or [""], call.program.files
    found, part = connect_to(call, endpoint), f"{path}.part"
    if others:
        raise EtcdError(
            f"snapshot must be requested to one selected node, not multiple [{endpoint} {' '.join(others)}]",
            INTERRUPTED,
        )
    try:
        files.write(part, b"", makes_folders=False)
    except OSError as error:
        raise EtcdError(f"could not open {part} (open {part}: {reason(error)})", INTERRUPTED) from None
    call.log("info", "snapshot/v3_snapshot.go:83", "created temporary db file", path=part)
    try:
        if isinstance(found, str):
            files.remove(part)
            give_up(call, endpoint, found, is_patient=not call.flags.given("command-timeout"))
            raise EtcdError(DEADLINE, INTERRUPTED)
        files.write(part, found.snapshot())
        files.chmod(part, 0o600)
        files.rename(part, path)
    except OSError as error:
        raise EtcdError(
            f"could not rename {part} to {path} (rename {part} {path}: {reason(error)})", INTERRUPTED
        ) from None
    call.log("info", "snapshot/v3_snapshot.go:96", "fetching snapshot", endpoint=endpoint)
    call.log(
        "info",
        "snapshot/v3_snapshot.go:111",
        "fetched snapshot",
        endpoint=endpoint,
        size=size_of(found.size),
        took=_TOOK,
    )
    call.log("info", "snapshot/v3_snapshot.go:121", "saved", path=path)
    call.out(f"Snapshot saved at {path}", "Server version 3.6.0")


def _as_before_3_6(act: Callable[[EtcdCall], None]) -> Callable[[EtcdCall], None]:
    def with_tip(call: EtcdCall) -> None:
        call.program.tip(USE_ETCDUTL)
        act(call)

    return with_tip


_RANGE = (
    Flag("prefix", "All keys that begin with the key.", "bool"),
    Flag("from-key", "All keys from the key on.", "bool"),
)
_GET_FLAGS = (
    *_RANGE,
    Flag("keys-only", "Leave out the values.", "bool"),
    Flag("print-value-only", "Leave out the keys.", "bool"),
    Flag("count-only", "Give only the number of keys.", "bool"),
    Flag("limit", "At most this many keys.", "int"),
    Flag("order", "ASCEND or DESCEND."),
    Flag("consistency", "l for linearizable, or s for serializable.", default="l"),
    *unsimulated_flags(valued="rev sort-by"),
)
_CLUSTER = Flag("cluster", "Ask every member.", "bool")
_SNAPSHOT = (
    Command("save", "Save a snapshot to a file", _save, usage="<filename>"),
    Command("restore", "As in etcdutl", _as_before_3_6(etcdutl.restore), etcdutl.RESTORE_FLAGS, usage="<filename>"),
    Command("status", "As in etcdutl", _as_before_3_6(etcdutl.status), usage="<filename>"),
)
_ENDPOINT: tuple[Command[EtcdCall], ...] = (
    Command("health", "Check whether the endpoints can commit a write", _health),
    Command("status", "Show each endpoint's version, size and role", _status),
    Command("hashkv", ""),
)
_MEMBER: list[Command[EtcdCall]] = [
    Command("list", "List the members", _members),
    *(Command(name, "") for name in ("add", "promote", "remove", "update")),
]
_UNSIMULATED = "auth check compaction completion downgrade elect lease lock make-mirror move-leader role txn user watch"
ROOT: Command[EtcdCall] = Command(
    "etcdctl",
    "A client for etcd.",
    flags=[
        Flag("endpoints", "Where etcd listens.", "slice", default=["127.0.0.1:2379"]),
        Flag("cacert", "The authority that has signed etcd's certificate."),
        Flag("cert", "The certificate to sign in with."),
        Flag("key", "That certificate's key."),
        Flag("insecure-skip-tls-verify", "Accept any certificate from etcd.", "bool"),
        Flag("insecure-transport", "Do without TLS unless a flag calls for it.", "bool", default=True),
        Flag("command-timeout", "How long to wait for an answer.", "duration", default=5000),
        Flag("dial-timeout", "How long to wait for a connection.", "duration", default=2000),
        WRITE_OUT,
        *unsimulated_flags("debug hex", "discovery-srv password user"),
    ],
    subcommands=[
        Command(
            "alarm", "Alarms", subcommands=[Command("list", "List the alarms", _list_alarms), Command("disarm", "")]
        ),
        Command("defrag", "Defragment the endpoints' databases", _defragment, [_CLUSTER]),
        Command("del", "Delete a key, or a range of keys", _delete, _RANGE, usage="<key> [range_end]"),
        Command("endpoint", "Ask the endpoints how they are", flags=[_CLUSTER], subcommands=_ENDPOINT),
        Command("get", "Read a key, or a range of keys", _get, _GET_FLAGS, usage="<key> [range_end]"),
        Command("member", "The members of etcd's cluster", subcommands=_MEMBER),
        Command("put", "Write a key", _put, usage="<key> <value>"),
        Command("snapshot", "Save a snapshot", subcommands=_SNAPSHOT),
        Command(
            "version", "Print the version", lambda call: call.out(f"etcdctl version: {VERSION}", "API version: 3.6")
        ),
        *(Command(name, "") for name in _UNSIMULATED.split()),
    ],
)


def etcdctl(call: ProgramCall) -> int:
    return run(ROOT, call)
