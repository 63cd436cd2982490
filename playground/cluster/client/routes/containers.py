"""What the API server passes on: a container's log, and requests for a pod, a Service or a kubelet."""

from http import HTTPStatus

from playground.cluster.client.routes.encoding import text_answer
from playground.cluster.client.routes.paths import ApiCall
from playground.host.network import HttpResponse
from playground.host.raw import as_bytes, as_text
from playground.machinery.clock import SECOND_MS, format_timestamp
from playground.machinery.core.pod_spec import containers_of
from playground.machinery.errors import BadRequest, NotSimulated
from playground.machinery.responses import LogLine


def log(call: ApiCall) -> HttpResponse:
    client, (_, namespace, name) = call.client, call.address
    pod = client.pod_for("log", namespace, name)
    names = [container["name"] for container in pod["spec"]["containers"]]
    container = call.option("container") or (names[0] if len(names) == 1 else "")
    if not container:
        raise BadRequest(f"a container name must be specified for pod {name}, choose one of: [{' '.join(names)}]")
    if container not in containers_of(pod):
        raise BadRequest(f"container {container} is not valid for pod {name}")
    if call.flag("follow") or "sinceTime" in call.query:
        raise NotSimulated("`follow` and `sinceTime` in a log's URL are not simulated here")
    lines = client.log(namespace, name, container, previous=call.flag("previous"))
    if seconds := call.number("sinceSeconds"):
        lines = [line for line in lines if line.time_ms >= client.now_ms - seconds * SECOND_MS]
    if (tail := call.number("tailLines")) is not None:
        lines = lines[max(len(lines) - tail, 0) :]
    text = "".join(f"{_stamp(line) * call.flag('timestamps')}{line.text}\n" for line in lines)
    return text_answer(as_text(as_bytes(text)[: call.number("limitBytes")]), media_type="text/plain")


def upgrade(call: ApiCall) -> HttpResponse:
    call.client.pod_for("exec", *call.address[1:])
    raise BadRequest("Upgrade request required")


def proxy(call: ApiCall) -> HttpResponse:
    _, mark, query = call.request.path.partition("?")
    if not call.place.rest and call.verb == "get":
        location = {"Location": f"{call.path}/{mark}{query}"}
        return HttpResponse(HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.MOVED_PERMANENTLY.phrase, location, "")
    headers = [(name, value) for name, value in call.request.headers if name.lower() != "authorization"]
    request = call.request._replace(path=f"{call.place.rest or '/'}{mark}{query}", headers=headers, tls=None)
    return call.client.proxy(call.verb, *call.address, request)


def _stamp(line: LogLine) -> str:
    return f"{format_timestamp(line.time_ms).removesuffix('Z')}.{line.time_ms % SECOND_MS:03}000000Z "
