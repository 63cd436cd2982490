"""The state of containers and volumes, which was the `runtime` of the kubelet's memory.

Its records now leave out every field that has its default. Files had no owners, and become root's.
"""

import re
from typing import Any

Data = dict[str, Any]
_KEPT_EVEN_IF_EMPTY = ("exit", "exit_code", "index", "script")
_WITHOUT_SERVERS_NOW = ("bash", "busybox", "dnsutils", "hello-world", "jessie-dnsutils", "kubectl", "perl")
"""A plain server stood in for these images."""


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
        "engines": {},
        "urls": {},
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
    shell_name = process["argv"][0]
    if not shell_name.endswith("sh"):
        task |= {"is_replaced": task.get("parent") is None, "command": process["argv"]}
    elif (sleep := re.search(r"\b(?:sleep [\w.]+|tail -[^;&|\n]*)", task["script"])) and not (
        task.get("waits") or process.get("idle")
    ):
        task |= {"command": sleep[0].split()}
    if shell_name.endswith("sh") and shell_name != "sh":
        task |= {"name": shell_name, "interpreter": "bash" if shell_name.endswith("bash") else None}
    task["shell_pid"] = 41 if process.get("inside") else None
    shell = _sparse(task["shell"], "env")
    new = _sparse(task | {"shell": shell, "lap": _sparse(task.get("lap", {}))})
    return new if shell_name.endswith("sh") else new | {"interpreter": ""}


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
        "servers": [_server(server, run["image"]) for server in run.get("servers", ())],
        "probes": {kind: _sparse(probe, "passed") for kind, probe in run.get("probes", {}).items()},
    }
    if "process" in run:
        new["process"] = migrate_process(run["process"])
    if ended := run.get("ended"):
        new["ended"] = _sparse({"exit_code" if name == "exitCode" else name: it for name, it in ended.items()})
    return _sparse(new)


def _server(server: Data, image: str) -> Data:
    """An nginx with a configuration of its own goes on with the routes that it had, until it is reloaded."""
    name = re.split("[:@]", image.rpartition("/")[2])[0]
    if name == "nginx" and not server.get("routes") and server.get("ports") == [80]:
        server = server | {"daemon": "nginx"}
    elif name == "busybox" and "index" in server and image.count("/") != 1:
        root = server.get("root", ".")
        server = server | {"index": None, "daemon": "httpd", "root": "" if root == "." else root}
    elif name in _WITHOUT_SERVERS_NOW:
        server = server | {"index": None}
    return _sparse(server, "ports")


def _disk(disk: Data) -> Data:
    files = {path: entry and [*entry, 0, 0] for path, entry in disk["files"].items()}
    return _sparse({"files": files, "users": list(disk["users"])})


def _sparse(record: Data, *kept: str) -> Data:
    """Without its empty values, except in fields whose default is None or that have none."""
    kept += _KEPT_EVEN_IF_EMPTY
    return {name: value for name, value in record.items() if value or (name in kept and value is not None)}
