"""`crictl`: a machine's containers as containerd knows them, with no kubelet or API server between."""

import json
import re
import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from playground.cluster.client.machines import (
    MachineAccess,
    MachineRuntime,
    RuntimeContainer,
    containerd,
    digest,
    kubelet_uid,
)
from playground.host.program import ProgramError
from playground.machinery.clock import format_timestamp, parse_timestamp
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, dig, labels_of, name_of, namespace_of
from playground.programs.machine.common import columns, lacks_root, with_machines
from playground.programs.machine.following import follow
from playground.programs.options import parse_options
from playground.programs.terminal.context import TerminalCall

VERSION = "v1.34.0"
_SHORT_ID = 13
_LONG = {
    "all": "a",
    "quiet": "q",
    "name=": "N",
    "state=": "s",
    "pod=": "p",
    "id=": "I",
    "label=": "L",
    "output=": "o",
    "namespace=": "S",
    "image=": "M",
    "last=": "n",
    "latest": "l",
    "no-trunc": "T",
    "tail=": "E",
    "follow": "f",
    "timestamps": "t",
    "previous": "P",
    "force": "f",
    "timeout=": "W",
    "interactive": "i",
    "tty": "t",
}
_UNSIMULATED = (
    *("attach", "create", "run", "runp", "start", "update", "pull", "rmi", "inspecti", "imagefsinfo", "port-forward"),
    *("stats", "statsp", "events", "checkpoint", "config", "completion"),
)


class _Fatal(Exception):
    pass


class _Run(NamedTuple):
    call: TerminalCall
    runtime: MachineRuntime
    options: dict[str, str]
    words: list[str]


@with_machines
def crictl(call: TerminalCall, machines: MachineAccess) -> int:
    shared = {
        "runtime-endpoint=": "r",
        "image-endpoint=": "i",
        "timeout=": "t",
        "debug": "D",
        "version": "v",
        "help": "h",
    }
    given, words = parse_options(call, "r:i:t:Dvh", shared, anywhere=False)
    if "v" in given or words in ([], ["help"]):
        call.out(
            f"crictl version {VERSION}\n"
            if "v" in given
            else f"crictl - client for CRI\n\nCOMMANDS:\n   {', '.join(VERBS)}\n"
        )
        return 0
    verb, *call.args = words
    if verb == "help" or call.args[:1] in (["help"], ["--help"], ["-h"]):
        raise ProgramError("a command's own help is not simulated here: `crictl help` lists the commands")
    if verb in _UNSIMULATED:
        raise ProgramError(f"'{verb}' is not simulated here")
    if verb not in VERBS:
        call.err(f"No help topic for '{verb}'\n")
        return 3
    options, words = parse_options(call, "ftp" if verb == "logs" else "aqs:p:o:n:lfit", _LONG, anywhere=False)
    configured = re.search(
        rb"^runtime-endpoint: *[\"']?([^\s\"']+)", call.host.read("/etc/crictl.yaml") or b"", re.MULTILINE
    )
    usual = configured[1].decode(errors="replace") if configured else "unix:///run/containerd/containerd.sock"
    endpoint = given.get("r") or call.env.get("CONTAINER_RUNTIME_ENDPOINT") or usual
    try:
        problem = containerd.connection_error(machines[call.host.name], endpoint)
        if not problem and lacks_root(call):
            problem = containerd.dial_error(endpoint, "permission denied")
        if problem:
            raise _Fatal(
                f"validate service connection: validate CRI v1 runtime API for endpoint {quote(endpoint)}: {problem}"
            )
        return VERBS[verb](_Run(call, machines.runtime(call.host.name), options, words)) or 0
    except _Fatal as error:
        call.err(f"FATA[0000] {error}\n")
        return 1


def _ps(run: _Run) -> None:
    options = run.options
    state = options.get("s", "" if {"a", "n", "l"} & options.keys() else "running").lower()
    found = [
        it
        for it in run.runtime.containers()
        if state in ("", _state(it).lower())
        and it.id.startswith(options.get("I", ""))
        and _sandbox_id(it.pod).startswith(options.get("p", ""))
        and options.get("M", "") in it.image
        and _matches(options, it.name, it.pod, _labels(it.pod) | {"io.kubernetes.container.name": it.name})
    ][: _most(options)]
    if options.get("o") == "json":
        return _print_json(run, {"containers": list(map(_described, found))})
    size = None if "T" in options else _SHORT_ID
    rows = [
        (
            it.id[:size],
            _image_id(it.image)[:size],
            _ago(run, it.started_ms),
            _state(it),
            it.name,
            it.attempt,
            _sandbox_id(it.pod)[:size],
            name_of(it.pod),
            namespace_of(it.pod),
        )
        for it in found
    ]
    title = ("CONTAINER", "IMAGE", "CREATED", "STATE", "NAME", "ATTEMPT", "POD ID", "POD", "NAMESPACE")
    return _print_table(run, title, rows, [it.id for it in found])


def _pods(run: _Run) -> None:
    options = run.options
    found = [
        pod
        for pod in sorted(run.runtime.pods(), key=_created_ms, reverse=True)
        if options.get("s", "").lower() in ("", _pod_state(pod).lower())
        and _sandbox_id(pod).startswith(options.get("I", ""))
        and _matches(options, name_of(pod), pod, labels_of(pod) | _labels(pod))
    ][: _most(options)]
    if options.get("o") == "json":
        return _print_json(run, {"items": list(map(_described_pod, found))})
    rows = [
        (
            _sandbox_id(pod)[:_SHORT_ID],
            _ago(run, _created_ms(pod)),
            _pod_state(pod),
            name_of(pod),
            namespace_of(pod),
            0,
            "(default)",
        )
        for pod in found
    ]
    title = ("POD ID", "CREATED", "STATE", "NAME", "NAMESPACE", "ATTEMPT", "RUNTIME")
    return _print_table(run, title, rows, list(map(_sandbox_id, found)))


def _images(run: _Run) -> None:
    found = {name: it for name, it in run.runtime.images().items() if not run.words or run.words[0] in name}
    rows = [
        (*name.rsplit(":", 1), _image_id(it["reference"])[:_SHORT_ID], f"{it['size_mb']}MB")
        for name, it in sorted(found.items())
    ]
    _print_table(
        run, ("IMAGE", "TAG", "IMAGE ID", "SIZE"), rows, [f"sha256:{_image_id(name)}" for name in sorted(found)]
    )


def _logs(run: _Run) -> int:
    container, options = _container(run), run.options
    if "f" in options and container.ended_ms is None:
        return follow(run.call, shlex.join(["crictl", "logs", container.id]))
    if {"p", "P"} & options.keys():
        earlier = (
            it
            for it in run.runtime.containers()
            if it.is_previous and (it.pod, it.name) == (container.pod, container.name)
        )
        if not (found := next(earlier, None)):
            raise _Fatal(f"previous terminated container {container.name} not found")
        container = found
    lines = run.runtime.log(container)
    for line in lines[max(len(lines) - int(options["E"][:9]), 0) :] if options.get("E", "").isdecimal() else lines:
        # crictl keeps the streams apart, and Kubernetes' own programs log to standard error.
        say = run.call.err if namespace_of(container.pod) == "kube-system" else run.call.out
        say(f"{format_timestamp(line.time_ms)} " * ("t" in options) + f"{line.text}\n")
    return 0


def _inspect(run: _Run) -> None:
    it = _container(run)
    times = {
        "startedAt": format_timestamp(it.started_ms),
        "finishedAt": format_timestamp(it.ended_ms) if it.ended_ms else "0001-01-01T00:00:00Z",
    }
    status = _described(it) | times | {"exitCode": it.exit_code, "reason": it.reason, "logPath": it.log_path}
    info = {
        "pid": it.pid * (it.ended_ms is None),
        "runtimeSpec": {"process": {"args": it.argv}},
        "runtimeType": "io.containerd.runc.v2",
    }
    _print_json(run, {"info": info | {"sandboxID": status.pop("podSandboxId")}, "status": status})


def _inspect_pod(run: _Run) -> None:
    pod = _pod(run, next(iter(run.words), ""))
    _print_json(run, {"status": _described_pod(pod) | {"network": {"ip": dig(pod, "status", "podIP", default="")}}})


def _exec(run: _Run) -> int:
    container, call = _container(run), run.call
    if container.ended_ms is not None or len(run.words) < 2:
        raise _Fatal(
            "execing command in container: "
            + ("container is in CONTAINER_EXITED state" if run.words[1:] else "no command")
        )
    result = run.runtime.execute(container, run.words[1:], call.stdin * ("i" in run.options))
    if isinstance(result, str):
        raise _Fatal(f"execing command in container {container.id}: {result}")
    for output in result.outputs:
        (call.err if output.stream == "stderr" else call.out)(output.text)
    if result.exit is None:
        raise ProgramError("a command that waits, or a shell, is not simulated here: use kubectl exec")
    if result.exit:
        raise _Fatal(f"execing command in container {container.id}: command terminated with exit code {result.exit}")
    return 0


def _stop(run: _Run) -> None:
    for word in run.words or [""]:
        run.runtime.stop(_container(run._replace(words=[word])), None)
        run.call.out(f"{word}\n")


def _remove(run: _Run) -> None:
    for word in run.words or [""]:
        container = _container(run._replace(words=[word]))
        if container.ended_ms is None and "f" not in run.options:
            run.call.err(f'ERRO[0000] container "{word}" is running, please stop it first\n')
            raise _Fatal("unable to remove container(s)")
        run.runtime.stop(container, 137)
        run.call.out(f"{word}\n")


def _stop_pods(run: _Run, verb: str = "Stopped") -> None:
    for word in run.words or [""]:
        pod = _pod(run, word)
        own = [it for it in run.runtime.containers() if it.pod is pod and it.ended_ms is None]
        if own and verb == "Removed" and "f" not in run.options:
            raise _Fatal(f'pod sandbox "{word}" is running, please stop it first')
        for container in own:
            run.runtime.stop(container, 137)
        run.call.out(f"{verb} sandbox {word}\n")


def _info(run: _Run) -> None:
    has_network = containerd.has_network_plugin(run.runtime.machine)
    fault = {"message": "Network plugin returns error: cni plugin not initialized", "reason": "NetworkPluginNotReady"}
    fine = {"message": "", "reason": ""}
    conditions = [
        fine | {"status": True, "type": "RuntimeReady"},
        (fine if has_network else fault) | {"status": has_network, "type": "NetworkReady"},
    ]
    _print_json(run, {"status": {"conditions": conditions}})


def _version(run: _Run) -> None:
    run.call.out(
        f"Version:  0.1.0\nRuntimeName:  containerd\nRuntimeVersion:  v{containerd.VERSION}\nRuntimeApiVersion:  v1\n"
    )


def _container(run: _Run) -> RuntimeContainer:
    if not run.words or not run.words[0]:
        raise _Fatal("ID cannot be empty")
    found = [it for it in run.runtime.containers() if it.id.startswith(run.words[0])]
    if len(found) != 1:
        code, why = ("Unknown", "multiple IDs found with provided prefix") if found else ("NotFound", "not found")
        raise _Fatal(
            f"rpc error: code = {code} desc = an error occurred when try to find container {quote(run.words[0])}: {why}"
        )
    return found[0]


def _pod(run: _Run, word: str) -> Json:
    if not word or not (pod := next((it for it in run.runtime.pods() if _sandbox_id(it).startswith(word)), None)):
        raise _Fatal(
            f"rpc error: code = NotFound desc = an error occurred when try to find sandbox {quote(word)}: not found"
        )
    return pod


def _matches(options: dict[str, str], name: str, pod: Json, labels: dict[str, str]) -> bool:
    """A name is matched by alternatives and anchors alone, since a learner's pattern could take for ever."""

    def has(pattern: str, text: str) -> bool:
        return any(part in f"^{text}$" for part in pattern.replace(".*", "").split("|"))

    label, _, value = options.get("L", "").partition("=")
    return (
        has(options.get("N", ""), name)
        and has(options.get("S", ""), namespace_of(pod))
        and labels.get(label, "") == value
    )


def _most(options: dict[str, str]) -> int | None:
    return 1 if "l" in options else int(options["n"][:9]) if options.get("n", "").isdecimal() else None


def _described(it: RuntimeContainer) -> Json:
    return {
        "createdAt": format_timestamp(it.started_ms),
        "id": it.id,
        "image": {"image": it.image},
        "labels": {"io.kubernetes.container.name": it.name} | _labels(it.pod),
        "metadata": {"attempt": it.attempt, "name": it.name},
        "podSandboxId": _sandbox_id(it.pod),
        "state": f"CONTAINER_{_state(it).upper()}",
    }


def _described_pod(pod: Json) -> Json:
    metadata = {"attempt": 0, "name": name_of(pod), "namespace": namespace_of(pod), "uid": kubelet_uid(pod)}
    state = f"SANDBOX_{_pod_state(pod).upper()}"
    return {"id": _sandbox_id(pod), "labels": labels_of(pod) | _labels(pod), "metadata": metadata, "state": state}


def _labels(pod: Json) -> dict[str, str]:
    own = {"name": name_of(pod), "namespace": namespace_of(pod), "uid": kubelet_uid(pod)}
    return {f"io.kubernetes.pod.{name}": value for name, value in own.items()}


def _state(container: RuntimeContainer) -> str:
    return "Running" if container.ended_ms is None else "Exited"


def _pod_state(pod: Json) -> str:
    return "NotReady" if dig(pod, "status", "phase") in ("Succeeded", "Failed") else "Ready"


def _created_ms(pod: Json) -> int:
    return parse_timestamp(dig(pod, "status", "startTime") or pod["metadata"]["creationTimestamp"])


def _sandbox_id(pod: Json) -> str:
    return digest(f"sandbox/{kubelet_uid(pod)}")


def _image_id(image: str) -> str:
    return digest(image.removeprefix("docker.io/").removeprefix("library/").removesuffix(":latest"))


def _ago(run: _Run, time_ms: int) -> str:
    seconds = (run.call.now_ms - time_ms) // 1000
    for unit, size, about in (
        ("day", 172_800, ""),
        ("hour", 3600, "About an hour"),
        ("minute", 60, "About a minute"),
        ("second", 1, "1 second"),
    ):
        if count := seconds // size * (2 if unit == "day" else 1):
            return f"{about if count == 1 else f'{count} {unit}s'} ago"
    return "Less than a second ago"


def _print_table(run: _Run, title: Sequence[str], rows: Sequence[Sequence[object]], ids: Sequence[str]) -> None:
    if run.options.get("o", "table") != "table":
        raise ProgramError(f"the output format '{run.options['o']}' is not simulated here")
    run.call.out("".join(f"{it}\n" for it in ids) if "q" in run.options else columns([title, *rows], gap=3, least=20))


def _print_json(run: _Run, data: Json) -> None:
    if run.options.get("o", "json") != "json":
        raise ProgramError(f"the output format '{run.options['o']}' is not simulated here")
    run.call.out(json.dumps(data, indent=2, sort_keys=True) + "\n")


VERBS: dict[str, Callable[[_Run], int | None]] = {
    "exec": _exec,
    **dict.fromkeys(("images", "image", "img"), _images),
    "info": _info,
    "inspect": _inspect,
    "inspectp": _inspect_pod,
    "logs": _logs,
    "pods": _pods,
    "ps": _ps,
    "rm": _remove,
    "rmp": lambda run: _stop_pods(run, "Removed"),
    "stop": _stop,
    "stopp": _stop_pods,
    "version": _version,
}
