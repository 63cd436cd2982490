"""Follows the control plane's containers, and switches on and off what they stand for."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.options import ServerOptions
from playground.cluster.apiserver.store import Change
from playground.cluster.auth import rbac
from playground.cluster.auth.users import User, account_username, groups_of
from playground.cluster.control_loop.controller import Controller
from playground.cluster.node.control_plane import connections, leases
from playground.cluster.node.control_plane.authorities import MachineAuthorities
from playground.cluster.node.control_plane.members import EtcdConnection
from playground.cluster.node.control_plane.storage import Storage
from playground.cluster.node.kubelet.controller import Connection, Kubelet
from playground.cluster.node.machines import flags
from playground.cluster.node.machines.health import ALL, Endpoint, Health
from playground.cluster.node.machines.journal import klog
from playground.cluster.node.machines.kubelet_start import KUBECONFIG, standard_login
from playground.cluster.node.machines.machine import Machine
from playground.cluster.node.machines.standard_files import VERSION
from playground.cluster.node.machines.state import Login
from playground.cluster.node.runtime import components
from playground.cluster.node.runtime.components import api_server, controller_manager, scheduler
from playground.cluster.node.runtime.components.audit_policy import STANDARD_OUTPUT
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.state import RunningServer
from playground.host.processes.state import Output
from playground.machinery import records
from playground.machinery.clock import SECOND_MS
from playground.machinery.errors import Forbidden
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, dig, name_of, namespace_of
from playground.machinery.pki.kubeadm import NODE_PREFIX
from playground.machinery.policy_rules import Permission
from playground.machinery.version import PATCH_RELEASES

STORAGE_PATIENCE_MS = 20 * SECOND_MS
AUDIT_LOG_BYTES = 128 * 1024
_SCHEDULERS_NEEDS = (
    *(Permission("list", "", resource, "") for resource in ("nodes", "pods", "persistentvolumes")),
    Permission("list", "storage.k8s.io", "storageclasses", ""),
    Permission("create", "", "pods/binding", ""),
)


class Component(NamedTuple):
    """One that runs."""

    program: str
    container: Container
    machine: Machine

    @property
    def server(self) -> RunningServer:
        return self.container.run.servers[0]

    @property
    def is_working(self) -> bool:
        """Its last lines were no warning or error. One that stands by for a lease counts as working."""
        return not any(line.startswith(("E ", "W ")) for line in self.server.settings.get("said", ()))

    @property
    def flags(self) -> Json:
        spec = self.container.spec
        argv = self.server.argv or [*spec.get("command", ()), *spec.get("args", ())]
        return dict(flags.parse(self.program, tuple(argv[1:])).flags)


class ControlPlane(Controller):
    """Its memory is its `Health`. In a cluster without system pods or without containers, all is always well."""

    name = "control-plane"
    is_in_controller_manager = False
    watches = ("ClusterRole", "ClusterRoleBinding")

    def __init__(
        self,
        api: InternalClient,
        kubelet: Kubelet,
        apply: Callable[[Health], None],
        install_basics: Callable[[InternalClient, str], None],
    ) -> None:
        super().__init__(api)
        self._kubelet, self._apply = kubelet, apply
        api.server.on_read["ComponentStatus"] = self._component_status
        api.server.write_audit = self._write_audit
        self._install_basics = install_basics
        kubelet.connection_of = self._connection_of
        kubelet.machines.dial_etcd = self._dial_etcd
        api.server.authorities = MachineAuthorities(kubelet.machines)

    @property
    def health(self) -> Health:
        return self._kubelet.machines.health

    @property
    def is_simulated(self) -> bool:
        kubelet = self._kubelet
        return bool(kubelet.running) and kubelet.machines.are_kubeadms

    def load(self, memory: Json) -> None:
        super().load(memory)
        self._kubelet.machines.health = records.load(Health, memory)

    def components(self) -> list[Component]:
        """Oldest first."""
        kubelet, found = self._kubelet, []
        pods = {**self.api.store.of_kind("Pod"), **kubelet.memory["local_pods"]}.values()
        for pod in filter(components.is_in, pods):
            for container in kubelet.running.containers(pod) if kubelet.running else ():
                if (
                    (program := components.program_of(container))
                    and container.run.servers
                    and container.run.exit is None
                ):
                    found.append(Component(program, container, kubelet.machines[pod["spec"]["nodeName"]]))
        return sorted(found, key=lambda it: it.server.since_ms)

    def keys(self, change: Change) -> Iterable[str]:
        """A scheduler with a service account may have been given its rights."""
        return [""]

    def reconcile(self, key: str) -> int | None:
        if self._kubelet.machines.is_booting or not self.is_simulated:
            return None
        running, health = self.components(), Health([], self.health.options, [], [ALL])
        if self._open_storage(running):
            return self.reconcile(key)
        members = self._serving(running)
        times = [self._follow_api_server(it, members, health) for it in running if it.program == "kube-apiserver"]
        holders: dict[str, str] = {}
        for component in running:
            if component.program == "kube-scheduler" and self._works(component, health, scheduler.KUBECONFIG, holders):
                names = component.server.settings.get("names", [scheduler.DEFAULT_NAME])
                health.schedulers = sorted({*health.schedulers, *names})
            elif component.program == "kube-controller-manager" and self._works(
                component, health, controller_manager.KUBECONFIG, holders
            ):
                health.idle_controllers = controller_manager.switched_off(component.flags.get("controllers", ["*"]))
                health.node_grace_ms = component.flags.get("node-monitor-grace-period", health.node_grace_ms)
                health.root, health.signer = map(component.server.settings.get, ("root", "signer"))
                health.signing_ms = component.flags.get("cluster-signing-duration", health.signing_ms)
        health.leases = sorted(holders)
        leases.follow(self.api, holders, self.health.leases)
        if health != self.health:
            has_moved = health.endpoints != self.health.endpoints
            self._kubelet.machines.health, self.memory = health, records.dump(health)
            self._apply(health)
            for name in self._kubelet.machines if has_moved else ():
                self._kubelet.wake(f"/{name}")
        return min(filter(None, times), default=None)

    def _open_storage(self, running: list[Component]) -> bool:
        """Says whether an etcd had just started, so that the cluster may now hold other objects."""
        if not (new := next((it for it in running if "opens" in it.server.settings), None)):
            return False
        settings = dict(new.server.settings)
        folder, new.server.settings = settings.pop("opens"), settings
        Storage(self.api, self._kubelet.machines).open(
            new.machine,
            folder,
            partial(self._install_basics, self.api),
            joins=new.flags.get("initial-cluster-state") == "existing",
        )
        for name in self._kubelet.machines:
            self._kubelet.wake(f"/{name}")
        return True

    def _serving(self, running: list[Component]) -> list[Container]:
        """etcd's members, if more than half of them run."""
        members = [it.container for it in running if it.program == "etcd"]
        return members if 2 * len(members) > len(Storage(self.api, self._kubelet.machines).members()) else []

    def _dial_etcd(
        self, source: Machine, url: str, authority: bytes | None, certificate: bytes
    ) -> EtcdConnection | str:
        running, machines = self.components(), self._kubelet.machines
        members = [it.container for it in running if it.program == "etcd"]
        if isinstance(member := connections.dial_member(url, source, members, authority, certificate), str):
            return member
        serving = [it.machine for it in self._serving(running)]
        return EtcdConnection(Storage(self.api, machines), member.machine, serving, member.machine.note_change)

    def _write_audit(self, line: str) -> None:
        path = self.health.options.audit_log
        for component in (it for it in self.components() if dig(it.server.settings, "options", "audit_log") == path):
            container, machine = component.container, component.machine
            if path == STANDARD_OUTPUT:
                container.log(Output(self.api.clock.now_ms, "stdout", line))
                container.rotate_log()
                container.around.touch(container.pod)
            elif len(content := (machine.read(path) or b"") + line.encode()) > AUDIT_LOG_BYTES:
                machine.write(path, content[-AUDIT_LOG_BYTES // 2 :].partition(b"\n")[2], 0o600)
            else:
                machine.write(path, content, 0o600)

    def _component_status(self, obj: Json) -> Json:
        """The API server looks for the two on their usual ports of its own machine."""
        port = {"scheduler": scheduler.PORT, "controller-manager": controller_manager.PORT}.get(name_of(obj))
        own = (it for it in self.components() if it.machine is self._kubelet.machines.first)
        if not port or not self.is_simulated or any(port in (it.server.ports or ()) for it in own):
            return obj
        problem = f'Get "https://127.0.0.1:{port}/healthz": dial tcp 127.0.0.1:{port}: connect: connection refused'
        return obj | {"conditions": [{"message": problem, "status": "False", "type": "Healthy"}]}

    def _connection_of(self, machine: Machine) -> Connection:
        settings = machine.kubelet_settings
        if settings.is_standalone:
            return Connection(is_cut_off=True)
        if not self.memory and not settings.login:
            return Connection()
        login = settings.login or standard_login(machine, KUBECONFIG)
        if not login or not self.is_simulated:
            return Connection()
        error = connections.api_error(self.health, login, machine, rotates=settings.get("rotateCertificates", True))
        own = Permission("get", "coordination.k8s.io", "leases", machine.name)
        if not (error := error or self._refusal(self.health, f"{NODE_PREFIX}{machine.name}", "Node", own)):
            return Connection()
        url = f"{login.server}/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/{machine.name}?timeout=10s"
        return Connection(_of_request(url, error), self.health.is_api_up or settings.login is not None)

    def _refusal(self, health: Health, user: str, authorizer: str, wanted: Permission) -> str:
        """Why a component is not let in, if the server lacks the authorizer that gives it its rights."""
        if {authorizer, "AlwaysAllow"}.intersection(health.options.authorizers):
            return ""
        resource = ".".join(filter(None, (wanted.resource, wanted.group)))
        return (
            f"{resource} is forbidden: User {quote(user)} cannot {wanted.verb} resource {quote(wanted.resource)} "
            f"in API group {quote(wanted.group)}"
        )

    def _follow_api_server(self, component: Component, members: list[Container], health: Health) -> int | None:
        server, urls = component.server, component.flags["etcd-servers"]
        error = connections.storage_error(urls, server.settings, component.machine, members)
        target = urls[0].rpartition("/")[2]
        warning = (
            "W logging.go:55] [core] [Channel #1 SubChannel #2]grpc: addrConn.createTransport failed to connect to "
            f'{{Addr: "{target}", ServerName: "{target}", }}. Err: connection error: desc = {quote(error)}'
        )
        options = records.load(ServerOptions, server.settings.get("options", {}))
        status = (
            401 if not options.allows_anonymous else 500 if error else 200 if "RBAC" in options.authorizers else 403
        )
        self._show(component, [warning] * bool(error), status)
        if "waits_with" in server.settings:
            if error:
                return self._wait_for_storage(component)
            server.ports = server.settings["waits_with"]
            server.settings = {name: value for name, value in server.settings.items() if name != "waits_with"}
            self._log(component, [f"I secure_serving.go:211] Serving securely on [::]:{next(iter(server.ports), 0)}"])
        address, settings = component.container.pod["status"]["podIP"], server.settings
        for port in server.ports or ():
            certificates = settings.get("serving"), settings.get("client_authority")
            health.endpoints.append(Endpoint(address, port, server.address, not error, *certificates))
        tag = component.container.run.image.rpartition(":")[2]
        health.options, health.version = options, tag if tag != VERSION and tag in PATCH_RELEASES else ""
        return None

    def _wait_for_storage(self, component: Component) -> int | None:
        if self.api.clock.now_ms < (due_ms := component.server.since_ms + STORAGE_PATIENCE_MS):
            return due_ms
        failure, container = api_server.storage_failure("context deadline exceeded"), component.container
        self._log(component, failure.lines)
        container.around.end(container.pod, container.spec["name"], failure.status)
        return None

    def _works(self, component: Component, health: Health, kubeconfig: str, holders: dict[str, str]) -> bool:
        """Of those that need the same lease, only the oldest does."""
        settings, is_scheduler = component.server.settings, component.program == "kube-scheduler"
        lease = settings.get("lease", component.program if component.flags.get("leader-elect", True) else "")
        error = next(self._obstacles(component, health, kubeconfig, lease), "")
        lines = [f'E reflector.go:205] "Failed to watch" err={quote(error)} logger="UnhandledError"'] * bool(error)
        if not error and lease in holders:
            lines = [f"I leaderelection.go:257] attempting to acquire leader lease kube-system/{lease}..."]
        elif not error and lease:
            holders[lease] = component.machine.name
        # One that has only lost the API server has filled its caches before, and stays ready.
        is_unready = is_scheduler and error and health.is_api_up
        self._show(component, lines, 500 if is_unready else 200, "/readyz")
        return not lines

    def _obstacles(self, component: Component, health: Health, kubeconfig: str, lease: str) -> Iterator[str]:
        settings, machine = component.server.settings, component.machine
        if "account" in settings:
            login = Login("https://10.96.0.1:443", token="of its account")
        else:
            login = (
                Login(**settings["login"]) if "login" in settings else standard_login(machine, kubeconfig) or Login("")
            )
        if error := connections.api_error(health, login, machine):
            yield "failed to list *v1.Node: " + _of_request(
                f"{login.server}/api/v1/nodes?limit=500&resourceVersion=0", error
            )
        if error := self._refusal(health, f"system:{component.program}", "RBAC", _SCHEDULERS_NEEDS[0]):
            yield f"failed to list *v1.Node: {error} at the cluster scope"
        if "account" in settings:
            name = account_username(namespace_of(component.container.pod), settings["account"])
            user = User(name, groups_of(name))
            needs = [("", it) for it in _SCHEDULERS_NEEDS]
            needs += [("kube-system", Permission("get", "coordination.k8s.io", "leases", lease))] * bool(lease)
            for namespace, permission in needs:
                try:
                    rbac.require(self.api, user, namespace, permission)
                except Forbidden as refusal:
                    yield f"failed to {permission.verb} {permission.resource}: {refusal.message}"

    def _show(self, component: Component, lines: list[str], status: int, path: str = "/") -> None:
        """Log the lines unless they were the last ones, and answer probes under the path with the status."""
        server, container = component.server, component.container
        if lines != server.settings.get("said", []):
            self._log(component, lines)
            others = {name: value for name, value in server.settings.items() if name != "said"}
            server.settings = others | ({"said": lines} if lines else {})
        routes: list[Json] = [] if status == 200 else [{"path": path, "status": status}, {"body": "ok"}]
        if routes != server.routes and self._kubelet.running:
            server.routes = routes
            self._kubelet.running.touch(container.pod)

    def _log(self, component: Component, lines: list[str]) -> None:
        now_ms = self.api.clock.now_ms
        if lines:
            component.container.log(Output(now_ms, "stderr", "".join(f"{klog(line, now_ms)}\n" for line in lines)))
            component.container.rotate_log()


def _of_request(url: str, error: str) -> str:
    """The server's own answers come without the request."""
    return f"Get {quote(url)}: {error}" if error.startswith(("dial", "tls")) else error
