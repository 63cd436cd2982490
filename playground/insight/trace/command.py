"""`why request` and `why service`: who calls, what is called, and printing the trace."""

from collections.abc import Callable
from dataclasses import dataclass

from playground.cluster.network.routing import is_loopback
from playground.host.output import Chunk, Printed
from playground.host.program import ProgramError
from playground.host.shell_call import ShellCall
from playground.insight.routes.faults import NO_SERVICE
from playground.insight.trace.fixes import fixes_for_request
from playground.insight.trace.following import FromMachine, FromPod, Origin, RequestOptions, follow
from playground.insight.trace.report import paragraphs
from playground.insight.trace.sentences import way_of
from playground.insight.wording import say
from playground.machinery.objects import name_of
from playground.messages import N_, Message
from playground.programs.network.urls import USUAL_PORTS, Url, parse_url
from playground.sandbox.context import InputContext
from playground.sandbox.machines.network import MachineNetwork
from playground.sandbox.sandbox import Sandbox

NO_POD = N_("There is no pod `%(name)s` in the namespace `%(namespace)s`.")
NOT_RUNNING = N_("The pod `%(name)s` has no running container to call from.")
NO_URL = N_("`%(url)s` is no HTTP address. Write it like `web:8080/path`.")
FORWARDED = N_("`%(command)s` serves this port.")


@dataclass
class Tracer:
    call: ShellCall[InputContext]
    namespace: str
    caller: str
    """A pod's name, or `NAMESPACE/NAME`. Empty for this terminal."""
    worded: Callable[[Message], str]
    with_fixes: bool
    options: RequestOptions

    def url_of_service(self, name: str) -> str:
        """Its first port: by name from a pod, and by address from a terminal."""
        service = self.call.context.cluster.api.find("Service", self.namespace, name)
        if service is None:
            raise self._error(NO_SERVICE, name=name, namespace=self.namespace)
        spec = service["spec"]
        by_name = self.caller or spec.get("clusterIP", "None") == "None"
        port = next((it["port"] for it in spec.get("ports", ()) if it["protocol"] == "TCP"), USUAL_PORTS["http"])
        host = f"{name_of(service)}.{self.namespace}" if by_name else spec["clusterIP"]
        return f"{'https' if port == USUAL_PORTS['https'] else 'http'}://{host}:{port}"

    def trace(self, text: str) -> None:
        call, cluster = self.call, self.call.context.cluster
        if not (request := self._request(self._url(text))):
            return
        origin, url = request
        if not (trace := follow(cluster, origin, url, self.options)):
            raise self._error(NOT_RUNNING, name=origin[1])
        wants_fixes = self.with_fixes and not trace.gets_through
        fixes = fixes_for_request(Sandbox.around(call), origin, trace) if wants_fixes else []
        call.out("\n\n".join("\n".join(lines) for lines in paragraphs(cluster, trace, fixes, self.worded)) + "\n")
        way = Chunk("way", " ".join(way_of(cluster, trace)), values=None if trace.gets_through else {"stops": "yes"})
        call.printed.append(Printed(call.now_ms, way))

    def _url(self, text: str) -> Url:
        try:
            if (url := parse_url(text)).scheme in USUAL_PORTS:
                return url
        except ValueError:
            pass
        raise self._error(NO_URL, url=text)

    def _request(self, url: Url) -> tuple[Origin, Url] | None:
        """A forwarded port is called from inside its pod, and `kubectl proxy` leaves nothing to trace."""
        call = self.call
        if self.caller:
            namespace, _, name = self.caller.removeprefix("pod/").rpartition("/")
            if not call.context.cluster.api.find("Pod", namespace or self.namespace, name):
                raise self._error(NO_POD, name=name, namespace=namespace or self.namespace)
            return FromPod(namespace or self.namespace, name), url
        network = call.host.network
        assert isinstance(network, MachineNetwork)
        address = "127.0.0.1" if url.host == "localhost" else url.host
        if not (is_loopback(address) and (found := network.forward_at(address, url.port))):
            return FromMachine(network.source.node, call.files.content_of), url
        forward, port = found
        call.out(self.worded(say(FORWARDED, command=forward.command)) + "\n")
        inner = parse_url(f"{url.scheme}://127.0.0.1:{port}{url.path}")
        return None if forward.proxy else (FromPod(forward.namespace, forward.pod), inner)

    def _error(self, text: str, **values: object) -> ProgramError:
        return ProgramError(self.worded(say(text, **values)))
