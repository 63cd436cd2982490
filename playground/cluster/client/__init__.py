"""The API as programs see it, and all that they may import of the cluster.

Raw JSON goes in, fresh copies come out, and the controllers run after each write. Other answers are in
`machinery.responses`.
"""

import builtins
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from playground.cluster.apiserver import bodies, encryption, scale
from playground.cluster.apiserver.list_options import ListOptions
from playground.cluster.apiserver.managed_fields import applying
from playground.cluster.apiserver.managed_fields.implied import manager_of
from playground.cluster.apiserver.managed_fields.managers import Manager, Managers
from playground.cluster.apiserver.registry import NO_SUCH_RESOURCE, Kind
from playground.cluster.apiserver.request import Request
from playground.cluster.apiserver.server import ApiServer
from playground.cluster.apiserver.unstored import Unstored
from playground.cluster.apiserver.watch import events_of
from playground.cluster.auth import rbac, tokens
from playground.cluster.auth.users import ADMIN, ANONYMOUS, User, groups_of
from playground.cluster.client import proxy
from playground.cluster.client.auditing import Caller, audited
from playground.cluster.client.engines import EngineAccess
from playground.cluster.client.metrics import Metrics
from playground.cluster.client.streams import ContainerStream, Subresource, check_connection, check_log
from playground.cluster.network.host_network import ClusterNetwork
from playground.cluster.node import websites
from playground.cluster.node.control_plane import connections
from playground.cluster.node.control_plane.connections import UNAUTHORIZED
from playground.cluster.node.kubelet.controller import Kubelet
from playground.cluster.node.machines.standard_files import VERSION
from playground.cluster.node.machines.state import Login
from playground.host.network import LOOPBACK, HttpRequest, HttpResponse
from playground.limits import Limits
from playground.machinery.discovery import Discovery
from playground.machinery.errors import BadRequest, Invalid, MethodNotAllowed, NotFound
from playground.machinery.field import immutable, required
from playground.machinery.objects import Json, clone, dig, name_of, namespace_of, to_json, uid_of
from playground.machinery.patching.patches import PatchType
from playground.machinery.policy_rules import Permission
from playground.machinery.responses import LogLine, Row, Table, WatchEvent

_METHODS = {"list": "get", "watch": "get", "create": "post", "update": "put"}
_KUBECTLS_AGENT = f"kubectl/{VERSION} (linux/amd64) kubernetes/df11db1"
ADMINS_TOKEN = "playground-admin"
"""For a cluster without machines, which has no certificates to sign in with."""


class Client:
    """A `kind` is a kind id: `Pod`, or `Widget.example.com` outside Kubernetes' own groups.

    For a version other than the preferred one, it is that resource's `served_id`.
    """

    def __init__(
        self, api: ApiServer, kubelet: Kubelet, network: ClusterNetwork, settle: Callable[[], None], request: Request
    ) -> None:
        self._network = network
        self._api = api
        self.caller: Caller | None = None
        self._registry = api.registry
        self._kubelet = kubelet
        self._settle = settle
        self._warnings: list[str] = []
        self.request = request._replace(user=request.user or ADMIN)
        """What its writes are put down to. Its user is the administrator unless another is given."""
        self.needs_copies = True
        """A caller that only reads may waive them, and then gets the stored objects."""
        self.shows_managed_fields = False
        """They are worked out on demand, so objects come without them unless this is set."""

    @property
    def user(self) -> User:
        assert self.request.user
        return self.request.user

    @property
    def discovery(self) -> Discovery:
        return self._registry

    @property
    def metrics(self) -> Metrics | None:
        """None in a cluster whose containers are inert."""
        return Metrics(self._kubelet, self._kubelet.access) if self._kubelet.access else None

    @property
    def now_ms(self) -> int:
        return self._api.clock.now_ms

    @property
    def resource_version(self) -> str:
        """That of a list made now, from which a watch goes on."""
        return str(self._api.store.revision)

    @property
    def limits(self) -> Limits:
        return self._api.limits

    @property
    def server_address(self) -> str:
        return ":".join(map(str, proxy.server_address(self._api)))

    def subresources_of(self, kind: str) -> Sequence[str]:
        """Those that are read and written like the object itself."""
        entry = self._registry.get(kind)
        return entry.strategy.subresources if entry.resource.simulated else ()

    def take_warnings(self) -> builtins.list[str]:
        warnings, self._warnings = self._warnings, []
        return list(dict.fromkeys(warnings))

    def engine(self, store: str) -> EngineAccess:
        """The images and containers that podman or docker keeps under this name."""
        return EngineAccess(self._kubelet, self._settle, self.request, store)

    def file_at(self, url: str) -> str | None:
        """What the lesson declares under that address. Nothing is ever fetched."""
        return websites.file_at(self._kubelet.running.state.urls, url) if self._kubelet.running else None

    def dial(self, url: str, host: str) -> str:
        """Why no API server answers at the URL, for a program on the host of that name. Empty if one does."""
        machines = self._kubelet.machines
        return connections.dial_error(machines.health, url, machines.get(host) or machines.first)

    def log_in(self, login: Login, host: str, server_name: str = "") -> str:
        """Become whoever has this certificate or token, or with neither nobody. Returns the error, if any."""
        machines = self._kubelet.machines
        self.caller = self.caller or Caller((machines.get(host) or machines.first).address, _KUBECTLS_AGENT)
        found = connections.handshake(machines.health, login, machines.get(host) or machines.first, server_name)
        if isinstance(found, str):
            return found
        if found and found.name:
            extra = {"authentication.kubernetes.io/credential-id": [f"X509SHA256={found.fingerprint}"]}
            user = User(found.name, groups_of("", found.groups), extra=extra)
        elif login.token:
            return "" if self.sign_in(None if login.token == ADMINS_TOKEN else login.token) else UNAUTHORIZED
        elif login.certificate or not self._api.store.options.allows_anonymous:
            return UNAUTHORIZED
        else:
            user = ANONYMOUS
        self.request = self.request._replace(user=user)
        return ""

    @property
    def server_version(self) -> str:
        return self._kubelet.machines.health.version or VERSION

    def version_on(self, host: str, package: str) -> str:
        machine = self._kubelet.machines.get(host)
        return machine.version_of(package) if machine else VERSION

    def sign_in(self, token: str | None) -> bool:
        """Become the service account that a token stands for; without one, the administrator."""
        user = tokens.authenticate(self._api, token) if token else ADMIN
        if token and not self.caller:
            self.caller = Caller(LOOPBACK, _KUBECTLS_AGENT)
        self.request = self.request._replace(user=user or self.user)
        return user is not None

    def sign_in_again(self, user: Json) -> None:
        """For a command that goes on later: become the `user` that it had, given as data."""
        self.request = self.request._replace(user=User(user["name"], tuple(user["groups"]), user["uid"], user["extra"]))

    def impersonate(self, name: str, groups: Sequence[str], uid: str) -> None:
        if self.caller:
            self.caller.impersonator = self.user
        self.request = self.request._replace(user=rbac.impersonate(self._api, self.user, name, groups, uid))

    def authorize(self, verb: str, kind: str, namespace: str, name: str = "", subresource: str = "") -> None:
        """Raises unless the user may do this, and the resource allows it."""
        for gone in self._registry.withdrawn:
            if gone.served_id == kind:
                request = " ".join(filter(None, (_METHODS.get(verb, verb), gone.qualified_plural, name)))
                raise NotFound(f"{NO_SUCH_RESOURCE} ({request})")
        resource = self._registry.resource_of(kind)
        # A namespace counts as lying inside itself.
        namespace = name if kind == "Namespace" else namespace if resource.namespaced else ""
        path = f"{resource.plural}/{subresource}" if subresource else resource.plural
        rbac.require(self._api, self.user, namespace, Permission(verb, resource.group, path, name))
        if verb not in resource.verbs:
            raise MethodNotAllowed("the server does not allow this method on the requested resource")

    def require(self, namespace: str, wanted: Permission) -> None:
        """As `authorize`, for a URL or a resource that need not exist."""
        rbac.require(self._api, self.user, namespace, wanted)

    def review_access(self, namespace: str, wanted: Permission) -> rbac.Decision:
        self.authorize("create", "SelfSubjectAccessReview", "")
        return rbac.decide(self._api, self.user, namespace, wanted)

    def review_rules(self, namespace: str) -> builtins.list[Json]:
        self.authorize("create", "SelfSubjectRulesReview", "")
        return clone(rbac.grants_of(self._api, self.user, namespace).rules)

    @audited("create", "ServiceAccount", "token")
    def create_token(self, namespace: str, name: str, spec: Json) -> Json:
        self.authorize("create", "ServiceAccount", namespace, name, "token")
        return tokens.request_token(self._api, self._api.get("ServiceAccount", namespace, name), spec)

    @audited("get")
    def get(self, kind: str, namespace: str, name: str, *, subresource: str = "") -> Json:
        _, namespace = self._resolve("get", kind, namespace, name, subresource)
        return self._read(kind, namespace, name, subresource)

    def get_table(self, kind: str, namespace: str, name: str, *, subresource: str = "") -> Table:
        obj = self.get(kind, namespace, name, subresource=subresource)
        return scale.table_of(obj, self.now_ms) if subresource == "scale" else self._table(kind, [obj], self.now_ms)

    @audited("list")
    def list(
        self,
        kind: str,
        namespace: str | None = None,
        *,
        label_selector: str = "",
        field_selector: str = "",
        verb: str = "list",
    ) -> builtins.list[Json]:
        """`verb` is that of the request which needs the list, such as `deletecollection`."""
        options = ListOptions.parse(label_selector, field_selector)
        self.authorize(verb, kind, namespace or "", options.name)
        if self._registry.resource_of(kind).vacant:
            return []
        _, namespace = self._resolve(verb, kind, namespace or "", options.name)
        entry = self._registry.get(kind)
        selects, objects = options.predicate(entry.strategy), self._api.list(entry.resource.kind_id, namespace)
        return [self._copy(entry, obj) for obj in map(entry.strategy.to_served, objects) if selects(obj)]

    def list_table(
        self, kind: str, namespace: str | None = None, *, label_selector: str = "", field_selector: str = ""
    ) -> Table:
        objects = self.list(kind, namespace, label_selector=label_selector, field_selector=field_selector)
        return self._table(kind, objects, self.now_ms) if objects else Table((), [])

    def watch(
        self,
        kind: str,
        namespace: str | None,
        resource_version: str,
        *,
        label_selector: str = "",
        field_selector: str = "",
        as_table: bool = False,
    ) -> builtins.list[WatchEvent]:
        """Every write from that version until now. Raises Expired if the change log no longer reaches back to it."""
        options = ListOptions.parse(label_selector, field_selector)
        self.authorize("watch", kind, namespace or "", options.name)
        store, entry, events = self._api.store, self._registry.get(kind), []
        if not (changes := store.changes.after(int(resource_version), entry.resource.kind_id, store.revision)):
            return []
        selects, to_served = options.predicate(entry.strategy), entry.strategy.to_served
        for change in changes:
            for event in events_of(change, lambda obj: selects(to_served(obj))):
                if not namespace or namespace_of(event.obj) in ("", namespace):
                    obj = self._copy(entry, to_served(event.obj))
                    events.append(
                        WatchEvent(event.type, obj, self._table(kind, [obj], change.time_ms) if as_table else None)
                    )
        return events

    @audited("create")
    def create(
        self, kind: str, namespace: str, obj: Json, *, dry_run: bool = False, validation: str = "Strict"
    ) -> Json:
        body_kind, namespace = self._resolve("create", kind, namespace)
        obj = bodies.read_body(self._registry, body_kind, obj, validation, self._warn)
        bodies.check_address(obj, namespace, None)
        return self._create(body_kind, obj, dry_run)

    @audited("update")
    def update(
        self,
        kind: str,
        namespace: str,
        name: str,
        obj: Json,
        *,
        subresource: str = "",
        dry_run: bool = False,
        validation: str = "Strict",
    ) -> Json:
        body_kind, namespace = self._resolve("update", kind, namespace, name, subresource)
        obj = bodies.read_body(self._registry, body_kind, obj, validation, self._warn)
        return self._replace(kind, namespace, name, obj, subresource, dry_run)

    @audited("patch")
    def patch(
        self,
        kind: str,
        namespace: str,
        name: str,
        patch: Any,
        patch_type: PatchType,
        *,
        subresource: str = "",
        dry_run: bool = False,
        validation: str = "Warn",
    ) -> Json:
        body_kind, namespace = self._resolve("patch", kind, namespace, name, subresource)
        entry = self._registry.get(kind)
        current = self._served(entry, namespace, name)
        if subresource == "scale":
            current = scale.scale_of(entry, current)
        elif b"managedFields" in to_json(patch):
            current = self._managers(entry, current).shown_in(current)
        read = partial(bodies.read_patched, self._registry, body_kind)
        try:
            obj = read(current, patch, patch_type, validation, self._warn)
        except Invalid:
            if subresource != "scale":
                # The refusal quotes the whole object.
                read(self._managers(entry, current).shown_in(current), patch, patch_type, validation, self._warn)
            raise
        uid = uid_of(current)
        if errors := list(immutable("metadata.uid", obj["metadata"].get("uid", uid), uid)):
            raise Invalid.of(body_kind.resource.kind, body_kind.resource.group, name, errors)
        return self._replace(kind, namespace, name, obj, subresource, dry_run)

    @audited("patch")
    def apply(
        self,
        kind: str,
        namespace: str,
        name: str,
        obj: Json,
        *,
        force: bool = False,
        subresource: str = "",
        dry_run: bool = False,
        validation: str = "Strict",
    ) -> Json:
        """Server-side apply, which creates the object if need be. `force` takes fields from their other managers."""
        body_kind, namespace = self._resolve("patch", kind, namespace, name, subresource)
        entry, request = self._registry.get(kind), self._writing(dry_run, subresource)
        if not manager_of(request):
            raise Invalid.of(
                "PatchOptions", "meta.k8s.io", "", [required("fieldManager", "is required for apply patch")]
            )
        exists = subresource or self._api.find(entry.resource.kind_id, namespace, name)
        live = self._served(entry, namespace, name) if exists else {}
        applying.check_configuration(body_kind, obj)
        if subresource == "scale":
            obj = scale.with_replicas(entry, {}, dig(obj, "spec", "replicas", default=0))
        managers = self._managers(entry, live) if live else Managers(entry, [])
        applier = Manager(
            manager_of(request), "Apply", entry.resource.api_version, subresource, self._api.clock.timestamp()
        )
        obj = applying.apply(managers, applier, live, obj, force=force)
        try:
            obj = bodies.read_body(self._registry, entry, obj, validation, self._warn)
        except BadRequest as error:
            raise applying.conversion_failure(entry, obj, error.message.partition(": ")[2]) from None
        bodies.check_address(obj, namespace, name)
        if not live:
            self.authorize("create", kind, namespace, name)
            return self._create(entry, obj, dry_run, managers)
        return self._update(entry, obj, request, managers)

    @audited("delete")
    def delete(
        self,
        kind: str,
        namespace: str,
        name: str,
        *,
        grace_seconds: int | None = None,
        propagation: str | None = None,
        dry_run: bool = False,
        verb: str = "delete",
    ) -> Json:
        _, namespace = self._resolve(verb, kind, namespace, name)
        obj = self._api.delete(self._writing(dry_run), kind, namespace, name, grace_seconds, propagation, self._warn)
        return self._written(self._registry.get(kind), obj)

    @audited("create", "Pod", "eviction")
    def evict(self, namespace: str, name: str, *, grace_seconds: int | None = None, dry_run: bool = False) -> Json:
        self.authorize("create", "Pod", namespace, name, "eviction")
        pod = self._api.evict(self._writing(dry_run), namespace, name, grace_seconds)
        return self._written(self._registry.get("Pod"), pod)

    def bind(self, namespace: str, name: str, node_name: str, *, dry_run: bool = False) -> None:
        self.authorize("create", "Pod", namespace, name, "binding")
        self._api.bind(self._writing(dry_run), self._api.get("Pod", namespace, name), node_name)
        self._settle()

    def finalize(self, name: str, obj: Json, *, dry_run: bool = False) -> Json:
        """Replace the finalizers in a Namespace's spec."""
        self.authorize("update", "Namespace", "", name, "finalize")
        entry = self._registry.get("Namespace")
        obj = bodies.read_body(self._registry, entry, obj, "Warn", self._warn)
        bodies.check_address(obj, "", name)
        return self._written(entry, self._api.replace_finalizers(self._writing(dry_run), obj))

    def proxy(self, verb: str, kind: str, namespace: str, target: str, request: HttpRequest) -> HttpResponse:
        """Have the server pass a request on to a Pod, a Service or a Node."""
        rbac.require(self._api, self.user, namespace, Permission(verb, "", f"{kind.lower()}s/proxy", target))
        response = proxy.forward(self._network, kind, namespace, target, request)
        self._settle()
        return response

    @audited("get", "Pod", "log")
    def log(self, namespace: str, name: str, container: str, *, previous: bool = False) -> builtins.list[LogLine]:
        pod = self.pod_for("log", namespace, name)
        if not pod["spec"].get("nodeName"):
            return []
        check_log(self._kubelet, pod, container, previous=previous)
        return self._stream(pod, container).log(previous=previous)

    @audited("create", "Pod")
    def connect(self, subresource: Subresource, namespace: str, name: str, container: str = "") -> ContainerStream:
        """For `exec`, `attach` and `portforward`."""
        pod = self.pod_for(subresource, namespace, name)
        check_connection(self._kubelet, pod, container)
        return self._stream(pod, container)

    def reconnect(self, subresource: Subresource, namespace: str, name: str, container: str) -> ContainerStream:
        """The connection of a command that goes on after a pause. The container may have ended meanwhile."""
        return self._stream(self.pod_for(subresource, namespace, name), container)

    def pod_for(self, subresource: Subresource, namespace: str, name: str) -> Json:
        self.authorize("get" if subresource == "log" else "create", "Pod", namespace, name, subresource)
        return self._api.get("Pod", namespace, name)

    def _stream(self, pod: Json, container: str) -> ContainerStream:
        return ContainerStream(self._kubelet, self._settle, self.request, pod, container)

    def _resolve(self, verb: str, kind: str, namespace: str, name: str = "", subresource: str = "") -> tuple[Kind, str]:
        """What every request passes first. Returns the kind of its body, and the namespace that counts."""
        self.authorize(verb, kind, namespace, name, subresource)
        entry = self._registry.get(kind)
        if entry.resource.vacant and verb != "create":
            raise NotFound.of(entry.resource, name)
        strategy = entry.strategy
        if verb != "create" and encryption.is_in_use(store := self._api.store):
            listed = self._api.list(entry.resource.kind_id, namespace if entry.resource.namespaced else "")
            encryption.check_readable(store, entry.resource, (it for it in listed if name in ("", name_of(it))))
        self._warn(strategy.request_warnings)
        if subresource and subresource not in strategy.subresources:
            raise NotFound.of(entry.resource, name) if entry.resource.custom else NotFound(NO_SUCH_RESOURCE)
        return (scale.SCALE if subresource == "scale" else entry, namespace if entry.resource.namespaced else "")

    def _read(self, kind: str, namespace: str, name: str, subresource: str) -> Json:
        entry = self._registry.get(kind)
        obj = self._served(entry, namespace, name)
        if subresource == "scale":
            return scale.scale_of(entry, scale.require_replicas(entry, obj))
        return self._copy(entry, obj)

    def _served(self, entry: Kind, namespace: str, name: str) -> Json:
        return entry.strategy.to_served(self._api.get(entry.resource.kind_id, namespace, name))

    def _managers(self, entry: Kind, obj: Json) -> Managers:
        return Managers.of(entry, obj, self._api.store.field_managers.get(uid_of(obj)))

    def _table(self, kind: str, objects: Iterable[Json], time_ms: int) -> Table:
        strategy = self._registry.get(kind).strategy
        return Table(
            strategy.columns, [Row(strategy.row(obj, time_ms), obj) for obj in sorted(objects, key=strategy.row_order)]
        )

    def _replace(self, kind: str, namespace: str, name: str, obj: Json, subresource: str, dry_run: bool) -> Json:
        bodies.check_address(obj, namespace, name)
        entry = self._registry.get(kind)
        if subresource == "scale":
            obj = scale.scaled(entry, self._served(entry, namespace, name), obj)
        return self._update(entry, obj, self._writing(dry_run, subresource))

    def _create(self, entry: Kind, obj: Json, dry_run: bool, applied: Managers | None = None) -> Json:
        if isinstance(entry.strategy, Unstored):
            answer = entry.strategy.answer(self._api, self._writing(dry_run), obj)
            self._settle()
            return answer
        rbac.prevent_escalation(self._api, self.user, entry.resource, obj)
        return self._written(entry, self._api.create(self._writing(dry_run), obj, self._warn, applied))

    def _update(self, entry: Kind, obj: Json, request: Request, applied: Managers | None = None) -> Json:
        match request.subresource:
            case "status":
                return self._written(entry, self._api.replace_status(request, obj, self._warn, applied))
            case "scale":
                return scale.scale_of(entry, self._written(entry, self._api.update(request, obj, None, applied)))
            case "":
                rbac.prevent_escalation(self._api, self.user, entry.resource, obj)
                return self._written(entry, self._api.update(request, obj, self._warn, applied))
        return self._written(entry, self._api.update_subresource(request, obj, request.subresource, self._warn))

    def _writing(self, dry_run: bool, subresource: str = "") -> Request:
        return self.request._replace(dry_run=dry_run or self.request.dry_run, subresource=subresource)

    def _warn(self, warnings: Iterable[str]) -> None:
        self._warnings.extend(warnings)

    def _written(self, entry: Kind, stored: Json) -> Json:
        copy = self._copy(entry, entry.strategy.to_served(stored))
        self._settle()
        return copy

    def _copy(self, entry: Kind, obj: Json) -> Json:
        complete = self._api.on_read.get(entry.resource.kind_id)
        obj = complete(obj) if complete else obj
        if "managedFields" not in obj["metadata"]:
            obj = self._managers(entry, obj).shown_in(obj) if self.shows_managed_fields else obj
        elif not self.shows_managed_fields:
            obj = obj | {"metadata": {key: value for key, value in obj["metadata"].items() if key != "managedFields"}}
        return clone(obj) if self.needs_copies else obj
