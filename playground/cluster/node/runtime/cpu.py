"""How much of the processors containers get: what they ask for, the requests that they serve, limits, and shares."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from playground.cluster.network.routing import Reached
from playground.cluster.node.runtime import servers, usage
from playground.cluster.node.runtime.container import NETWORK_TOPIC, Container
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.host.processes.state import WHOLE_CPU_MILLIS, Demand
from playground.machinery.core.pod_resources import amounts
from playground.machinery.objects import key_of

_CLIENT_MS = 3
"""What one request takes beside the server's work. A third of it is the client's own computing."""
_SMALLEST_REQUEST_MILLIS = 2
"""The kernel's least weight, which a container without a request gets."""
_NEGLIGIBLE_MILLIS = 50

_Name = tuple[str, str]


class CpuMeter:
    """Figures for one moment. The load that loops send is worked out from their pace, so it needs no timer."""

    def __init__(self, pods: RunningPods) -> None:
        self._pods = pods
        self._granted: dict[str, dict[_Name, int]] = {}

    def millis(self, container: Container) -> int:
        if (wanted := self._wanted(container)) <= _NEGLIGIBLE_MILLIS:
            return wanted
        if (node := container.machine.name) not in self._granted:
            self._granted[node] = self._share_out(container)
        return self._granted[node].get(_name(container), wanted)

    def _wanted(self, container: Container) -> int:
        run, demands = container.run, list(usage.demands_of(container))
        is_busy = bool(run.process and run.process.busy) and not any(demand.requests for demand in demands)
        wanted = max(sum(demand.cpu_millis for demand in demands), WHOLE_CPU_MILLIS * is_busy)
        wanted += container.image["cpu_millis"] * bool(run.servers) + round(self._load.get(_name(container), 0))
        return int(min(wanted, usage.limit_of(container, "cpu") or wanted))

    def _share_out(self, container: Container) -> dict[_Name, int]:
        """Those that want more than is left share it in proportion to their requests."""
        node = self._pods.api.find("Node", "", container.machine.name)
        left = max(0, usage.capacity_of(node)["cpu"] - usage.IDLE_NODE.cpu_millis)
        claims, granted = [(_name(it), self._wanted(it), _weight(it)) for it in usage.on_same_node(container)], {}
        left -= sum(wanted for _, wanted, _ in claims if wanted <= _NEGLIGIBLE_MILLIS)
        claims = sorted((it for it in claims if it[1] > _NEGLIGIBLE_MILLIS), key=lambda it: it[1] / it[2])
        weights = sum(weight for *_, weight in claims)
        for name, wanted, weight in claims:
            granted[name] = max(0, min(wanted, left * weight // weights))
            left, weights = left - granted[name], weights - weight
        return granted

    @cached_property
    def _load(self) -> dict[_Name, float]:
        load: dict[_Name, float] = defaultdict(float)
        for key in self._pods.state.watchers.get(NETWORK_TOPIC, ()):
            pod = self._pods.api.store.of_kind("Pod").get(key)
            for client in self._pods.containers(pod) if pod else ():
                for demand in usage.demands_of(client):
                    for container, millis in self._load_of(client, demand):
                        load[_name(container)] += millis
        return load

    def _load_of(self, client: Container, demand: Demand) -> Iterator[tuple[Container, float]]:
        """A script waits for each answer, so a slow server is asked less often."""
        if not (count := sum(demand.requests.values())):
            return
        work = [
            (server, requests * share * server.image["request_ms"])
            for target, requests in demand.requests.items()
            for server, share in self._servers(client, target)
        ]
        span_ms = demand.waited_ms + count * _CLIENT_MS + sum(work_ms for _, work_ms in work)
        for container, work_ms in (*work, (client, count * _CLIENT_MS / 3)):
            yield container, WHOLE_CPU_MILLIS * work_ms / span_ms

    def _servers(self, client: Container, target: str) -> Iterator[tuple[Container, float]]:
        """With the share of the requests that each gets."""
        address, _, port = target.rpartition(":")
        network = client.network
        outcomes = [network.route(address, int(port), 0, "TCP")]
        choices = max((len(step.candidates) for step in network.steps), default=0)
        outcomes += (network.route(address, int(port), roll, "TCP") for roll in range(1, choices))
        for outcome in outcomes:
            if isinstance(outcome, Reached) and outcome.pod:
                found = servers.on_port(self._pods.containers(outcome.pod), outcome.port)
                yield from [(found[0], 1 / len(outcomes))] if found else ()


def _name(container: Container) -> _Name:
    return key_of(container.pod), container.spec["name"]


def _weight(container: Container) -> int:
    return max(_SMALLEST_REQUEST_MILLIS, amounts(usage.resources_of(container).get("requests", {})).get("cpu", 0))
