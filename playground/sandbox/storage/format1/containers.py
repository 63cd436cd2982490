"""The state of containers and volumes, which was the `runtime` of the kubelet's memory.

Its records now leave out every field that has its default. Files had no owners, and become root's.
"""

from typing import Any

Data = dict[str, Any]
_KEPT_EVEN_IF_EMPTY = ("exit", "exit_code", "index", "script")


def migrate(cluster: Data) -> None:
    runtime = cluster["memory"]["kubelet"].pop("runtime", None)
    for obj in cluster["objects"] if runtime else ():
        if obj["kind"] == "Pod":
            _report_resources(obj)
    cluster["containers"] = runtime and {
        "images": runtime["images"],
        "pods": {key: _pod(pod) for key, pod in runtime["pods"].items()},
        "disks": {name: _disk(disk) for name, disk in runtime["disks"].items()},
        "watchers": {topic: list(keys) for topic, keys in runtime["watchers"].items()},
        "pulled": {node: list(images) for node, images in runtime["pulled"].items() if images},
    }


def _report_resources(pod: Data) -> None:
    """A running pod whose statuses have no `resources` cannot be resized."""
    for specs, statuses in ("initContainers", "initContainerStatuses"), ("containers", "containerStatuses"):
        resources = {container["name"]: container["resources"] for container in pod["spec"].get(specs, ())}
        for status in pod["status"].get(statuses, ()):
            if "containerID" in status and status["name"] in resources:
                status["resources"] = resources[status["name"]]


def migrate_process(process: Data) -> Data:
    guest_of = "/".join(map(str, process.get("inside", ())))
    tasks = [_task(task, process) for task in process["tasks"]]
    new = process | {"tasks": tasks, "guest_of": guest_of, "handles_term": None, "pid": 41 if guest_of else None}
    return _sparse({name: value for name, value in new.items() if name not in ("inside", "shell_name")})


def _task(task: Data, process: Data) -> Data:
    """Of a trap for TERM, only the fact was kept, and it ended the script with 0."""
    traps = {"EXIT": task["on_exit"]} if task.get("on_exit") else {}
    traps |= {"TERM": "exit 0"} if process.get("handles_term") and task.get("parent") is None else {}
    pid = (41 if process.get("inside") else 1) + (0 if task.get("parent") is None else 3 * task["id"])
    task = task | {"on_exit": None, "traps": traps, "pid": pid if pid > 1 else None}
    if process["argv"][0].endswith("bash"):
        task |= {"interpreter": "bash", "name": "bash"}
    shell = _sparse(task["shell"], "env")
    return _sparse(task | {"shell": shell, "lap": _sparse(task.get("lap", {}))})


def _pod(pod: Data) -> Data:
    return _sparse(pod | {"containers": {name: _container(it) for name, it in pod["containers"].items()}})


def _container(container: Data) -> Data:
    runs = {name: _run(container[name]) for name in ("run", "previous") if name in container}
    failure = container.get("waiting")
    changed: Data = {"pull": _sparse(container.get("pull", {})), "restart_ms": None}
    changed |= {"failure": failure, "failed_attempts": failure and 1}
    return _sparse(container | runs | changed)


def _run(run: Data) -> Data:
    new = {name: value for name, value in run.items() if name not in ("files", "unhealthy")} | {
        "replaced": run.get("replaced") or run.get("unhealthy"),
        "disk": _disk({"files": run.get("files", {}), "users": ()}),
        "servers": [_sparse(server, "ports") for server in run.get("servers", ())],
        "probes": {kind: _sparse(probe, "passed") for kind, probe in run.get("probes", {}).items()},
    }
    if "process" in run:
        new["process"] = migrate_process(run["process"])
    if ended := run.get("ended"):
        new["ended"] = _sparse({"exit_code" if name == "exitCode" else name: it for name, it in ended.items()})
    return _sparse(new)


def _disk(disk: Data) -> Data:
    files = {path: entry and [*entry, 0, 0] for path, entry in disk["files"].items()}
    return _sparse({"files": files, "users": list(disk["users"])})


def _sparse(record: Data, *kept: str) -> Data:
    """Without its empty values, except in fields whose default is None or that have none."""
    kept += _KEPT_EVEN_IF_EMPTY
    return {name: value for name, value in record.items() if value or (name in kept and value is not None)}
