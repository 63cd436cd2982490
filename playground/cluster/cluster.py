"""A whole cluster as one value: the API server, its controllers, the clock and the random source."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Self, cast

from playground.cluster.admission import CHAIN
from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.registry import Registry
from playground.cluster.apiserver.request import Request
from playground.cluster.apiserver.server import ApiServer
from playground.cluster.apiserver.store import EVENTS_KEPT, Store, Write
from playground.cluster.client import Client
from playground.cluster.client.endpoint import ApiEndpoint
from playground.cluster.client.metrics import Metrics
from playground.cluster.control_loop.manager import Manager
from playground.cluster.controllers import CONTROLLERS
from playground.cluster.controllers.autoscaler.calculator import PodMeter
from playground.cluster.controllers.autoscaler.controller import AutoscalerController
from playground.cluster.controllers.node_lifecycle.controller import NodeLifecycleController
from playground.cluster.controllers.service_accounts import NamespaceDefaultsController
from playground.cluster.controllers.service_rules import ServiceRulesController
from playground.cluster.install import basics, bootstrap
from playground.cluster.kinds import BUILT_IN
from playground.cluster.network.host_network import ClusterNetwork
from playground.cluster.node.control_plane.controller import ControlPlane
from playground.cluster.node.kubelet.controller import Kubelet, Simulation
from playground.cluster.node.machines.health import ALL, Health
from playground.cluster.node.queries import ContainerQueries
from playground.cluster.scheduler.scheduler import Scheduler
from playground.host.program import Programs
from playground.limits import DEFAULT_LIMITS, Limits
from playground.machinery.clock import Clock
from playground.machinery.dice import Dice
from playground.machinery.discovery import Resource
from playground.machinery.objects import Json, name_of

DEFAULT_NODES = ("controlplane", "node01", "node02")
_KUBECTL = Request("kubectl")


class Cluster:
    def __init__(
        self, clock: Clock, dice: Dice, limits: Limits, registry: Registry = BUILT_IN, events_kept: int = EVENTS_KEPT
    ) -> None:
        self.registry = registry.copy()
        self.clock = clock
        self.dice = dice
        self.store = Store(clock, events_kept)
        self.server = server = ApiServer(self.store, self.registry, CHAIN, dice, limits)
        self.api = InternalClient(server, "kube-apiserver")
        self.scheduler = Scheduler(InternalClient(server, Scheduler.name))
        rules = ServiceRulesController(InternalClient(server, ServiceRulesController.name))
        self.network = ClusterNetwork(self.api, rules.stale_rules)
        self.kubelet = Kubelet(InternalClient(server, Kubelet.name), self.network)
        self.network.servers.insert(0, ApiEndpoint(self.api, self.kubelet.machines, self._client_for_pod))
        controllers = [make(InternalClient(server, make.name)) for make in CONTROLLERS]
        self._autoscaler = AutoscalerController(InternalClient(server, AutoscalerController.name), self._new_meter)
        controllers.append(self._autoscaler)
        # The scheduler comes first: the real one sees an uncordon before the node's taint has been removed.
        self.machines = self.kubelet.machines
        self.control_plane = ControlPlane(
            InternalClient(server, ControlPlane.name), self.kubelet, self._follow, basics.start_empty
        )
        self.manager = Manager(server, [self.scheduler, *controllers, rules, self.kubelet, self.control_plane])
        self.kubelet.wake = partial(self.manager.wake, Kubelet.name)
        self.kubelet.note_usage = self._wake_autoscalers
        self.kubelet.note_component = partial(self.manager.wake, ControlPlane.name, "")

    @classmethod
    def new(
        cls,
        nodes: Sequence[str] = DEFAULT_NODES,
        *,
        seed: int = 0,
        now_ms: int = 1_767_225_600_000,
        system_pods: bool = False,
        limits: Limits = DEFAULT_LIMITS,
        runtime: Simulation | None = None,
    ) -> Self:
        """A cluster that has finished starting at `now_ms`. The first node is the control plane.

        Without a `runtime`, containers are inert.
        """
        cluster = cls(Clock(now_ms - bootstrap.DURATION_MS), Dice(seed), limits)
        if runtime:
            cluster.kubelet.simulate(runtime)
        cluster.machines.is_booting = True
        with cluster.kubelet.api.using(cluster.api.request):
            bootstrap.install(cluster.api, cluster.kubelet, nodes, system_pods=system_pods)
        cluster.advance_to(now_ms)
        cluster.machines.is_booting = False
        return cluster

    @property
    def now_ms(self) -> int:
        return self.clock.now_ms

    @property
    def containers(self) -> ContainerQueries:
        return self.kubelet.queries

    def client(self, request: Request = _KUBECTL) -> Client:
        return Client(self.server, self.kubelet, self.network, self.manager.settle, request)

    def next_due_ms(self) -> int | None:
        return self.manager.next_due_ms()

    def advance_to(self, time_ms: int) -> None:
        self.manager.advance_to(time_ms)

    @property
    def revision(self) -> int:
        """Rises with every change to what `dump` gives, apart from the time and the first machine's files.

        Only comparable on one `Cluster`.
        """
        return (
            self.manager.revision
            + self.registry.revision
            + self.store.revision
            + self.dice.rolls
            + self.kubelet.containers_revision
            + self.machines.revision
        )

    @property
    def learner_revision(self) -> int:
        """Rises with a command's write and with any change to a node, but not while controllers carry those out."""
        return self.store.learner_revision + self.machines.learner_revision

    def dump(self, *, with_first_files: bool = True) -> tuple[Json, Json]:
        """The cluster and its Events as JSON data, which shares objects with it and must not be changed.

        A sandbox stores the first machine's files by themselves.
        """
        data = self.manager.dump() | {
            "now_ms": self.now_ms,
            "dice": [self.dice.seed, self.dice.rolls],
            "revision": self.store.revision,
            "objects": self.store.by_kind(),
            "containers": self.kubelet.dump_containers(),
            "machines": self.machines.dump(with_first_files=with_first_files),
            "writes": list(self.store.writes),
            "field_managers": self.store.field_managers.copy(),
            "bundles": list(self.store.bundles),
            "withdrawn": list(map(asdict, self.registry.withdrawn)),
        }
        return data, dict(self.store.of_kind("Event"))

    @classmethod
    def load(cls, data: Json, events: Json, limits: Limits = DEFAULT_LIMITS, programs: Programs | None = None) -> Self:
        """A cluster with the simulated runtime needs the `programs` of its containers again."""
        cluster = cls(Clock(data["now_ms"]), Dice(*data["dice"]), limits)
        cluster.store.revision = data["revision"]
        cluster.store.writes.extend(map(Write._make, data["writes"]))
        cluster.store.load(data["objects"] | {"Event": events})
        cluster.store.field_managers, cluster.store.bundles = dict(data["field_managers"]), tuple(data["bundles"])
        cluster.registry.withdrawn = tuple(map(Resource.from_data, data["withdrawn"]))
        cluster.machines.load(data["machines"])
        cluster._resume(data, programs)
        return cluster

    def copy(self, *, keeps_events: bool = True) -> Self:
        """Events change nothing else, so a trial that cannot look at them may do without."""
        work = self.manager.dump() | {"containers": self.kubelet.dump_containers()}
        events_kept = EVENTS_KEPT if keeps_events else 0
        copy = type(self)(replace(self.clock), replace(self.dice), self.api.limits, self.registry, events_kept)
        copy.store.fill_from(self.store)
        copy.machines.fill_from(self.machines)
        copy._resume(work, self.kubelet.programs)
        return copy

    def _client_for_pod(self) -> Client:
        """A container runs inside the kubelet's work or a client's call, and whichever it is settles afterwards."""
        return Client(self.server, self.kubelet, self.network, lambda: None, self.kubelet.api.request)

    def _new_meter(self) -> PodMeter | None:
        return Metrics(self.kubelet, self.kubelet.access).of_containers if self.kubelet.access else None

    def _wake_autoscalers(self) -> None:
        for key in self._autoscaler.resting():
            self.manager.wake(AutoscalerController.name, key)

    def _resume(self, work: Json, programs: Programs | None) -> None:
        self.manager.load(work)
        if self.control_plane.memory:
            self._set_up(self.machines.health)
        if work["containers"]:
            if programs is None:
                raise ValueError("a cluster with the simulated runtime cannot be loaded without its programs")
            self.kubelet.load_containers(work["containers"], programs)

    def _follow(self, health: Health) -> None:
        """Something of the control plane has begun or ceased to work."""
        before = self.scheduler.names
        self._set_up(health)
        self.scheduler.take_over_from(before)
        self.manager.wake(Scheduler.name, "queue")
        for namespace in self.api.list("Namespace"):
            self.manager.wake(NamespaceDefaultsController.name, name_of(namespace))

    def _set_up(self, health: Health) -> None:
        idle, controllers = health.idle_controllers, self.manager.controllers
        managed = (name for name, controller in controllers.items() if controller.is_in_controller_manager)
        self.manager.rest(name for name in managed if ALL in idle or name in idle)
        self.store.gets_default_accounts = "service-account-controller" not in self.manager.resting
        self.scheduler.names = frozenset(health.schedulers)
        self.server.configure(health.options)
        cast(NodeLifecycleController, controllers[NodeLifecycleController.name]).grace_ms = health.node_grace_ms
