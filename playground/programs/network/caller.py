"""Where a network tool runs, in a container or in the terminal, and what it can reach from there.

Everything is looked up in the simulated cluster: no socket is ever opened.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlsplit

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network import dns, routing
from playground.cluster.network.addresses import (
    API_ADDRESS,
    TERMINAL_ADDRESS,
    is_within,
    node_address,
    parse_ip,
    pod_address,
)
from playground.cluster.node.runtime.environment import hostname_of
from playground.cluster.node.runtime.servers import Request, Response
from playground.cluster.node.runtime.simulated import SimulatedRuntime
from playground.host.call import ProgramError
from playground.host.files import Files
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import Json, name_of, uid_of
from playground.messages import N_
from playground.programs.absent import NO_NETWORK
from playground.programs.jobs import Forward
from playground.programs.utilities.clock import parse_duration_ms

CONNECT_TIMEOUT_MS = 130 * SECOND_MS
"""How long Linux goes on trying to connect."""
RESOLVE_TIMEOUT_MS = 10 * SECOND_MS
LOOPBACK = "127.0.0.1"
INSIDE_ONLY = N_(
    "Service names, cluster IPs and pod IPs work only inside the cluster. "
    "From this terminal, use a node port or `kubectl port-forward`."
)
NOT_FORWARDED = N_("Nothing listens on this local port. Start `kubectl port-forward` in another terminal, or with `&`.")
FORWARD_BROKE = N_("The pod has gone, or nothing in it listens on that port, so the port-forward has ended.")


class Unreachable(Exception):
    """Each tool has its own words for these."""


class NoSuchHost(Unreachable):
    pass


class ResolvingTimedOut(Unreachable):
    pass


class Refused(Unreachable):
    pass


class TimedOut(Unreachable):
    pass


class Url(NamedTuple):
    scheme: str
    authority: str
    host: str
    port: int
    path: str


def parse_url(text: str) -> Url:
    """Raises ValueError."""
    parts = urlsplit(text if "://" in text else f"http://{text}")
    if not parts.hostname:
        raise ValueError(text)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Url(parts.scheme, parts.netloc, parts.hostname, port, path)


def seconds_ms(text: str | None) -> int | None:
    """A timeout option. None is without limit; raises ValueError."""
    duration_ms = parse_duration_ms(text or "0")
    if duration_ms is None:
        raise ValueError(text)
    return duration_ms or None


def status_line(response: Response) -> str:
    return f"HTTP/1.1 {response.status} {response.reason}"


def head_lines(response: Response) -> list[str]:
    """With the empty line that ends them."""
    return [status_line(response), *(f"{name}: {value}" for name, value in response.headers.items()), ""]


@dataclass
class Caller:
    args: list[str]
    stdin: str
    out: Callable[[str], None]
    err: Callable[[str], None]
    files: Files
    pause: Callable[[int | None], None]
    """Lets this much time pass; None is for ever."""
    roll: Callable[[], int]
    api: Reader
    runtime: SimulatedRuntime | None
    pod: Json | None = None
    """None in the terminal."""
    tip: Callable[[str], None] = lambda text: None
    forwards: list[Forward] = field(default_factory=list)
    forwards_elsewhere: list[Forward] = field(default_factory=list)
    note_connection: Callable[[Forward, int, bool], None] = lambda forward, port, is_lost: None

    def address_of(self, host: str, limit_ms: int | None = None) -> str:
        if address := self._known_address(host):
            return address
        if not dns.can_reach_dns(self.api, self.pod):
            self.pause(min(limit_ms or RESOLVE_TIMEOUT_MS, RESOLVE_TIMEOUT_MS))
            raise ResolvingTimedOut if limit_ms and limit_ms <= RESOLVE_TIMEOUT_MS else NoSuchHost
        answer = dns.resolve(self.api, host, self.pod)
        if answer and answer.addresses:
            return answer.addresses[self.roll() % len(answer.addresses)]
        self.explain_name(host)
        raise NoSuchHost

    def explain_name(self, host: str) -> None:
        services = {name_of(service) for service in self.api.store.of_kind("Service").values()}
        is_inside = host.partition(".")[0] in services or re.fullmatch(r"[^.]*|.*\.(svc|cluster\.local\.?)", host)
        self.tip(INSIDE_ONLY if is_inside else NO_NETWORK)

    def connect(self, address: str, port: int, limit_ms: int | None) -> routing.Reached | None:
        """None stands for a connection that is accepted and then dropped."""
        if self.pod is None and is_within(address, "127.0.0.0/8"):
            return self._through_forward(port)
        if self.pod and (address, port) == (API_ADDRESS, 443):
            raise ProgramError("calling the API server from a pod is not simulated here")
        outcome = routing.connect(self.api, self.pod, address, port, self.roll())
        if isinstance(outcome, routing.TimedOut):
            self._explain_address(address)
            self.pause(min(limit_ms or CONNECT_TIMEOUT_MS, CONNECT_TIMEOUT_MS))
            raise TimedOut
        if isinstance(outcome, routing.Reached) and self._listens(outcome.pod, outcome.port):
            return outcome
        raise Refused

    def ask(self, server: routing.Reached | None, url: Url, request: Request) -> Response | None:
        """None if what listens there speaks no HTTP."""
        if url.scheme != "http":
            raise ProgramError(f"{url.scheme} is not simulated here")
        if server is None or self.runtime is None:
            return None
        client = pod_address(self.pod) if self.pod else TERMINAL_ADDRESS
        request = request._replace(
            path=url.path,
            host=self.header("Host") or url.authority,
            client=LOOPBACK if self._known_address(url.host) == LOOPBACK else client,
        )
        return self.runtime.http(server.pod, server.port, request)

    def header(self, name: str) -> str:
        """The value that a -H or --header argument gives it."""
        found = (re.fullmatch(rf"(?:-H|--header=)?{name}: *(.*)", arg, re.IGNORECASE) for arg in self.args)
        return next((match[1] for match in found if match), "")

    def _known_address(self, host: str) -> str:
        """What needs no DNS: an address, or a name in /etc/hosts."""
        if host in ("localhost", "0.0.0.0", "::1"):
            return LOOPBACK
        if parse_ip(host):
            return host
        if self.pod is None:
            return ""
        if host == hostname_of(self.pod):
            return pod_address(self.pod)
        aliases = self.pod["spec"].get("hostAliases", ())
        return next((each["ip"] for each in aliases if host in each.get("hostnames", ())), "")

    def _listens(self, pod: Json, port: int) -> bool:
        return bool(self.runtime and self.runtime.listener(pod, port))

    def _explain_address(self, address: str) -> None:
        if all(node_address(node) != address for node in self.api.store.of_kind("Node").values()):
            self.tip(INSIDE_ONLY if is_within(address, "10.0.0.0/8") else NO_NETWORK)

    def _through_forward(self, port: int) -> routing.Reached | None:
        for forward in (*self.forwards, *self.forwards_elsewhere):
            if remote := next((remote for local, remote in forward.ports if local == port), None):
                pod = self.api.find("Pod", forward.namespace, forward.pod)
                if pod and uid_of(pod) == forward.uid and self._listens(pod, remote):
                    self.note_connection(forward, port, False)
                    return routing.Reached(pod, remote)
                self.note_connection(forward, port, True)
                if forward in self.forwards:
                    self.forwards.remove(forward)
                    self.err("error: lost connection to pod\n")
                else:
                    self.forwards_elsewhere.remove(forward)
                self.tip(FORWARD_BROKE)
                return None
        self.tip(NOT_FORWARDED)
        raise Refused
