"""kubectl logs"""

from playground.machinery.clock import parse_timestamp
from playground.machinery.core.pod_spec import containers_of
from playground.machinery.errors import NotFound, StatusError
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, name_of, namespace_of
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.containers import choice, log_stream
from playground.programs.kubectl.context import Suspend
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.selecting.selection import report_none_found, select

SELECTOR_TAIL = 10
_USAGE = "[-f] [-p] (POD | TYPE/NAME) [-c CONTAINER]"


def run(call: KubectlCall) -> None:
    _check(call)
    flags, since_ms = call.flags, _since_ms(call)
    sources = [(pod, name) for pod in _pods(call) for name in _container_names(call, pod)]
    if flags["follow"] and len(sources) > flags["max-log-requests"]:
        raise KubectlError(
            f"you are attempting to follow {len(sources)} log streams, but maximum allowed concurrency is "
            f"{flags['max-log-requests']}, use --max-log-requests to increase the limit"
        )
    streams = []
    for pod, name in sources:
        try:
            streams += _print(call, pod, name, since_ms)
        except StatusError as error:
            if not flags["ignore-errors"]:
                raise
            call.out(f"error: {error.message}\n")
    if flags["follow"] and not flags["previous"] and not flags["limit-bytes"]:
        resume(call, {"streams": streams}, None)


def resume(call: KubectlCall, state: Json, text: str | None) -> None:
    streams = []
    for stream in state["streams"]:
        if pod := choice.marked_pod(call, stream):
            call.out(log_stream.take_news(call, choice.reconnect(call, stream, "log"), pod, stream))
        if choice.still_runs(pod, stream):
            streams.append(stream)
    if streams:
        due_ms = min((stream["due_ms"] for stream in streams if stream["due_ms"]), default=None)
        raise Suspend("stream", {"streams": streams}, due_ms=due_ms)


def _check(call: KubectlCall) -> None:
    flags = call.flags
    if len(call.args) > 2 or not (call.args or flags["selector"]):
        raise call.usage_error(
            f"expected 'logs {_USAGE}'.\nPOD or TYPE/NAME is a required argument for the logs command"
        )
    if len(call.args) == 1 and flags["selector"]:
        raise call.usage_error("only a selector (-l) or a POD name is allowed")
    choice.running_timeout_ms(call)
    container = call.args[1] if len(call.args) == 2 else flags["container"]
    mistakes = {
        "at most one of `sinceTime` or `sinceSeconds` may be specified": flags["since"] and flags["since-time"],
        f"--all-containers=true should not be specified with container name {container}": (
            flags["all-containers"] and container
        ),
        "only one of -c or an inline [CONTAINER] arg is allowed": len(call.args) == 2 and flags.given("container"),
        "--limit-bytes must be greater than 0": flags["limit-bytes"] < 0,
        "--since must be greater than 0": flags["since"] < 0,
        "--tail must be greater than or equal to -1": flags["tail"] < -1,
    }
    if message := next((message for message, is_made in mistakes.items() if is_made), None):
        raise KubectlError(message)


def _since_ms(call: KubectlCall) -> int:
    if not (text := call.flags["since-time"]):
        return int(call.flags["since"] and call.client.now_ms - call.flags["since"])
    try:
        return parse_timestamp(text)
    except ValueError:
        raise KubectlError(
            f'parsing time {quote(text)} as "2006-01-02T15:04:05Z07:00": cannot parse {quote(text)} as "2006"'
        ) from None


def _pods(call: KubectlCall) -> list[Json]:
    if call.flags["selector"]:
        pods = [target.obj for target in select(call, ["pods", *call.args]).require()]
        if not pods:
            report_none_found(call)
        return pods
    try:
        obj = choice.named(call, [word for word in call.args[:1] if word])
    except NotFound as error:
        raise KubectlError(
            f"error from server (NotFound): {error.message} in namespace {quote(call.namespace)}"
        ) from None
    pods = choice.pods_behind(call, obj, "get the logs from")
    if call.flags["all-pods"]:
        return pods
    if len(pods) > 1:
        call.err(f"Found {len(pods)} pods, using pod/{name_of(pods[0])}\n")
    return pods[:1]


def _container_names(call: KubectlCall, pod: Json) -> list[str]:
    if call.flags["all-containers"]:
        return list(containers_of(pod))
    name = call.args[1] if len(call.args) == 2 else choice.container_name(call, pod)
    if name not in containers_of(pod):
        raise KubectlError(f"container {name} is not valid for pod {name_of(pod)}")
    return [name]


def _print(call: KubectlCall, pod: Json, name: str, since_ms: int) -> list[Json]:
    """Returns the stream that follows, if the pod has a node."""
    flags = call.flags
    with choice.connection_errors():
        log = call.client.log(namespace_of(pod), name_of(pod), name, previous=flags["previous"])
    if not pod["spec"].get("nodeName"):
        return []
    tail = SELECTOR_TAIL if flags["selector"] and not flags.given("tail") else flags["tail"]
    lines = [line for line in (log if tail < 0 else log[max(0, len(log) - tail) :]) if line.time_ms >= since_ms]
    prefix = f"[pod/{name_of(pod)}/{name}] " if flags["prefix"] or flags["all-pods"] else ""
    text = log_stream.format_lines(call, lines, prefix)
    call.out(text.encode()[: flags["limit-bytes"] or None].decode(errors="replace"))
    return [log_stream.open_stream(pod, name, log, prefix)]


COMMAND = KubectlCommand(
    "logs",
    "Show what a container has printed",
    run,
    usage=_USAGE,
    description="For a Deployment, Job or Service, one of its pods is chosen.",
    examples=[
        ("Show a pod's log", "kubectl logs web"),
        ("Follow one container, until Ctrl-C", "kubectl logs -f web -c proxy"),
        ("See why a container crashed", "kubectl logs web --previous"),
        ("Show the last lines of several pods", "kubectl logs -l app=web --prefix --tail=3"),
    ],
    flags=[
        choice.CONTAINER,
        choice.running_timeout(20_000),
        shared_flags.SELECTOR,
        Flag("all-containers", "Show every container of the pod.", "bool"),
        Flag("all-pods", "Show every pod of the object, with --prefix.", "bool"),
        Flag("follow", "Go on printing new lines until the container ends.", "bool", "f"),
        Flag("ignore-errors", "Go on to the next log when one cannot be read.", "bool"),
        Flag("insecure-skip-tls-verify-backend", "Do not check the kubelet's certificate.", "bool"),
        Flag("limit-bytes", "Stop after this many bytes; 0 is without limit.", "int"),
        Flag("max-log-requests", "How many logs may be followed at once.", "int", default=5),
        Flag("prefix", "Start each line with its pod and container.", "bool"),
        Flag("previous", "Show the run before the container's last restart.", "bool", "p"),
        Flag("since", "Only lines younger than this, as in 30s or 5m.", "duration"),
        Flag("since-time", "Only lines from this RFC 3339 time on."),
        Flag("tail", "Only this many of the last lines; -1 is all, and -l makes the default 10.", "int", default=-1),
        Flag("timestamps", "Start each line with its time.", "bool"),
    ],
    resume=resume,
    completes="pods",
)
