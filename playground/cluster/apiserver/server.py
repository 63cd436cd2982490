"""The write pipeline: defaults, mutating admission, the kind's strategy, validating admission, and the store.

Results are the stored objects themselves, and must not be changed.
"""

from collections.abc import Callable, Mapping, Sequence

from playground.cluster.apiserver import deletion, encryption, events, eviction
from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes, Chain, Warn
from playground.cluster.apiserver.authorities import Authorities
from playground.cluster.apiserver.capacity import Capacity, check_storable
from playground.cluster.apiserver.managed_fields.managers import Managers
from playground.cluster.apiserver.managed_fields.tracking import Tracked
from playground.cluster.apiserver.options import USUAL_OPTIONS, ServerOptions
from playground.cluster.apiserver.reader import Reader
from playground.cluster.apiserver.registry import Kind, Registry
from playground.cluster.apiserver.request import Request
from playground.cluster.apiserver.store import Store
from playground.limits import Limits
from playground.machinery import field
from playground.machinery.core.conditions import status_with
from playground.machinery.dice import Dice
from playground.machinery.discovery import Resource
from playground.machinery.errors import AlreadyExists, Conflict, Invalid
from playground.machinery.field import FieldError
from playground.machinery.metadata import validate_metadata, validate_metadata_update
from playground.machinery.objects import (
    Json,
    annotations_of,
    clone,
    dig,
    is_terminating,
    kind_id,
    name_of,
    namespace_of,
    uid_of,
)
from playground.machinery.openapi.go_types import zero_value

_SET_BY_SERVER = ("creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "resourceVersion", "uid")
_KEPT_ON_UPDATE = frozenset((*_SET_BY_SERVER, "generation"))
_GENERATED_PREFIX_LENGTH = 58
_MODIFIED = "the object has been modified; please apply your changes to the latest version and try again"


class ApiServer(Reader):
    """Only a client passes `warn`, and only its writes are held to etcd's limits on size."""

    def __init__(self, store: Store, registry: Registry, admission: Chain, dice: Dice, limits: Limits) -> None:
        super().__init__(store, registry, dice, limits)
        self._admission = admission
        self._capacity = Capacity(store, limits)
        self.authorities = Authorities(store)
        self.on_read: dict[str, Callable[[Json], Json]] = {}
        """By kind, what fills in the fields that are computed when a client asks, such as heartbeats."""
        self.write_audit: Callable[[str], None] = lambda line: None

    def configure(self, options: ServerOptions) -> None:
        self.store.options = options
        self._admission = self._admission.configured(options.enabled_plugins, options.disabled_plugins)

    def create(
        self,
        request: Request,
        obj: Json,
        warn: Warn | None = None,
        applied: Managers | None = None,
        *,
        is_replica: bool = False,
    ) -> Json:
        """`applied` has the object's managers after a server-side apply, here and in the updates.

        A replica repeats the object that was just created. Admission sees it, but validation would find nothing.
        """
        kind, obj = self._with_defaults(obj)
        resource, strategy, metadata = kind.resource, kind.strategy, obj["metadata"]
        for key in _SET_BY_SERVER:
            metadata.pop(key, None)
        if self.store.options is not USUAL_OPTIONS:
            self._follow_options(request, resource, obj)
        tracked = Tracked.begin(self.store, request, kind, None, obj, applied)
        write = Attributes(request, "create", resource, obj, None, warn)
        plugins = self._mutate(write)
        while "name" not in metadata and "generateName" in metadata:
            name = metadata["generateName"][:_GENERATED_PREFIX_LENGTH] + self.dice.suffix()
            if not self.find(resource.kind_id, namespace_of(obj), name):
                metadata["name"] = name
        metadata |= {"creationTimestamp": self.clock.timestamp(), "uid": self.dice.uid()}
        if "status" in obj and strategy.guards_status and not strategy.keeps_status_on_create:
            del obj["status"]
            obj |= {} if resource.custom else {"status": zero_value(kind.schema.fields["status"].type)}
        strategy.assign(self.store, self.dice, obj, None, dry_run=request.dry_run)
        strategy.prepare_for_create(obj)
        if not is_replica:
            errors = [*validate_metadata(metadata, strategy.name_errors), *strategy.validate_finalizers(metadata)]
            _refuse(resource, obj, [*errors, *strategy.validate(obj)])
        if warn:
            warn(strategy.warnings(obj, None))
        self._validate(write, plugins)
        if existing := self.find(resource.kind_id, namespace_of(obj), name_of(obj)):
            raise AlreadyExists.of(resource, name_of(obj), terminating=is_terminating(existing))
        if warn and not request.dry_run:
            check_storable(obj)
        self._capacity.check(resource, obj)
        for plugin in plugins:
            for other, status in plugin.status_updates(self, write):
                self.update_status(request, other, status)
        return self._commit(request, strategy.to_stored(obj), tracked and tracked.finish(obj))

    def update(self, request: Request, obj: Json, warn: Warn | None = None, applied: Managers | None = None) -> Json:
        kind, obj = self._with_defaults(obj)
        resource, strategy, stored = kind.resource, kind.strategy, self._current(kind.resource, obj)
        old = strategy.to_served(stored)
        tracked = Tracked.begin(self.store, request, kind, old, obj, applied)
        write = Attributes(request, "update", resource, obj, old, warn, request.subresource)
        plugins = self._mutate(write)
        metadata = obj["metadata"]
        metadata.pop("generation", None)
        metadata |= {key: value for key, value in old["metadata"].items() if key in _KEPT_ON_UPDATE}
        if strategy.guards_status:
            obj.pop("status", None)
            obj |= {"status": old["status"]} if "status" in old else {}
        strategy.assign(self.store, self.dice, obj, old, dry_run=request.dry_run)
        strategy.prepare_for_update(obj, old)
        errors = [*validate_metadata_update(metadata, old["metadata"]), *strategy.validate_finalizers(metadata)]
        _refuse(resource, obj, [*errors, *strategy.validate_update(obj, old)])
        if warn:
            warn(strategy.warnings(obj, old))
        self._validate(write, plugins)
        if warn:
            self._check_growth(request, resource, obj, old)
        return self._replace(request, kind, strategy.to_stored(obj), stored, tracked and tracked.finish(obj))

    def update_subresource(self, request: Request, obj: Json, subresource: str, warn: Warn) -> Json:
        """A client's write to the part of an object that has a subresource, such as a pod's `resize`."""
        kind, obj = self._with_defaults(obj)
        strategy, old = kind.strategy, self._current(kind.resource, obj)
        obj = clone(old | strategy.written_through(subresource, obj, old))
        tracked = Tracked.begin(self.store, request, kind, old, obj)
        write = Attributes(request, "update", kind.resource, obj, old, warn, subresource)
        plugins = self._mutate(write)
        strategy.prepare_for_update(obj, old)
        _refuse(kind.resource, obj, list(strategy.validate_subresource(subresource, obj, old)))
        self._validate(write, plugins)
        self._check_growth(request, kind.resource, obj, old)
        return self._replace(request, kind, obj, old, tracked)

    def update_prepared(self, request: Request, obj: Json) -> Json:
        """An update by a controller that builds the object as it is stored: it is admitted, not decoded or validated.

        The object shares its parts with the stored one, so a plugin that mutates it must replace them.
        """
        kind = self.registry.get(kind_id(obj))
        old = self._current(kind.resource, obj)
        write = Attributes(request, "update", kind.resource, obj, old, None)
        plugins = self._mutate(write)
        kind.strategy.prepare_for_update(obj, old)
        self._validate(write, plugins)
        return self._replace(request, kind, obj, old)

    def replace_status(self, request: Request, obj: Json, warn: Warn, applied: Managers | None = None) -> Json:
        """A client's write to the status subresource, which unlike a controller's is validated."""
        kind, obj = self._with_defaults(obj)
        strategy, stored = kind.strategy, self._current(kind.resource, obj)
        old = strategy.to_served(stored)
        changeable = strategy.metadata_written_with_status
        metadata = {key: value for key, value in old["metadata"].items() if key not in changeable}
        metadata |= {key: value for key, value in obj["metadata"].items() if key in changeable}
        obj = old | {"metadata": metadata, "status": obj.get("status")}
        if obj["status"] is None:
            del obj["status"]
        tracked = Tracked.begin(self.store, request, kind, old, obj, applied)
        errors = [*validate_metadata_update(metadata, old["metadata"]), *strategy.validate_status_update(obj, old)]
        _refuse(kind.resource, obj, errors)
        write = Attributes(request, "update", kind.resource, obj, old, warn, "status")
        self._validate(write, self._admission.for_status(kind.resource.kind_id))
        self._check_growth(request, kind.resource, obj, old)
        return self._replace(request, kind, strategy.to_stored(obj), stored, tracked)

    def update_status(
        self, request: Request, obj: Json, status: Json, annotations: Mapping[str, str] | None = None
    ) -> Json:
        """`annotations` are merged in with the same write, and start no new generation."""
        kind = kind_id(obj)
        old = self.get(kind, namespace_of(obj), name_of(obj))
        entry = self.registry.get(kind)
        if status != old.get("status"):
            status = entry.strategy.decode_status(entry.schema, status)
        obj = old | {"status": status}
        if annotations:
            obj["metadata"] = old["metadata"] | {"annotations": {**annotations_of(old), **annotations}}
        if obj == old:
            return old
        entry.strategy.unshare(self.store, old)
        return self._commit(request, obj, Tracked.of_status(self.store, request, entry, old, obj))

    def delete(
        self,
        request: Request,
        kind: str,
        namespace: str,
        name: str,
        grace_seconds: int | None = None,
        propagation: str | None = None,
        warn: Warn | None = None,
    ) -> Json:
        entry = self.registry.get(kind)
        kind = entry.resource.kind_id
        old = self.get(kind, namespace, name)
        policies = deletion.PROPAGATION_FINALIZERS
        if errors := [*field.one_of("propagationPolicy", propagation, policies)]:
            raise Invalid.of("DeleteOptions", "meta.k8s.io", "", errors)
        write = Attributes(request, "delete", entry.resource, entry.strategy.to_served(old), None, warn)
        self._validate(write, self._mutate(write))
        # The garbage collector leaves Events alone, so nothing would take a finalizer off one.
        obj = entry.strategy.prepare_for_deletion(old)
        obj = deletion.mark_deleted(obj, self.clock.now_ms, grace_seconds, None if kind == "Event" else propagation)
        return self._replace(request, entry, obj, old)

    def finalize_namespace(self, request: Request, obj: Json) -> Json:
        old = self.get("Namespace", "", name_of(obj))
        others = [name for name in old["spec"].get("finalizers", ()) if name != "kubernetes"]
        obj = old | {"spec": {"finalizers": others} if others else {}}
        return self._replace(request, self.registry.get("Namespace"), obj, old)

    def replace_finalizers(self, request: Request, obj: Json) -> Json:
        """A client's write to a Namespace's `finalize`, which unlike the controller's may leave contents behind."""
        kind = self.registry.get("Namespace")
        old, finalizers = self._current(kind.resource, obj), obj.get("spec", {}).get("finalizers")
        return self._replace(request, kind, old | {"spec": {"finalizers": finalizers} if finalizers else {}}, old)

    def bind(self, request: Request, pod: Json, node_name: str) -> Json:
        pod = self.get("Pod", namespace_of(pod), name_of(pod))
        if assigned := pod["spec"].get("nodeName"):
            why = f'pod {name_of(pod)} is already assigned to node "{assigned}"'
            raise Conflict.of(self.registry.resource_of("Pod"), name_of(pod), why)
        status = self._with_true_condition(pod, {"type": "PodScheduled"})
        status.pop("nominatedNodeName", None)
        bound = pod | {"spec": pod["spec"] | {"nodeName": node_name}, "status": status}
        return self._commit(request, bound, Tracked.of_binding(self.store, self.registry.get("Pod"), pod, bound))

    def evict(self, request: Request, namespace: str, name: str, grace_seconds: int | None = None) -> Json:
        pod = self.get("Pod", namespace, name)
        budget = eviction.budget_to_charge(pod, self.list("PodDisruptionBudget", namespace))
        if not request.dry_run:
            if budget:
                status = budget["status"]
                self.update_status(request, budget, status | {"disruptionsAllowed": status["disruptionsAllowed"] - 1})
            target = {
                "type": "DisruptionTarget",
                "reason": "EvictionByEvictionAPI",
                "message": "Eviction API: evicting",
            }
            self.update_status(request, pod, self._with_true_condition(pod, target))
        return self.delete(request, "Pod", namespace, name, grace_seconds)

    def record_event(self, request: Request, event: Json) -> None:
        if stored := events.folded(self.store, self.dice, event):
            self._commit(request, stored)

    def _with_defaults(self, obj: Json) -> tuple[Kind, Json]:
        kind = self.registry.serving(obj)
        resource, strategy = kind.resource, kind.strategy
        obj, _ = strategy.decode(kind.schema, obj)
        obj["apiVersion"] = resource.api_version
        for key in ("selfLink",) if resource.namespaced else ("selfLink", "namespace"):
            obj["metadata"].pop(key, None)
        strategy.set_defaults(obj)
        return kind, obj

    def _current(self, resource: Resource, obj: Json) -> Json:
        """The stored object that `obj` is to replace. Raises Conflict unless `obj` was made from it."""
        metadata = obj["metadata"]
        old = self.get(resource.kind_id, namespace_of(obj), name_of(obj))
        if metadata.get("uid", uid_of(old)) != uid_of(old):
            folder = "minions" if resource.kind_id == "Node" else resource.plural
            key = "/".join(filter(None, ("/registry", folder, namespace_of(obj), name_of(obj))))
            why = (
                f"StorageError: invalid object, Code: 4, Key: {key}, ResourceVersion: 0, AdditionalErrorMsg: "
                f"Precondition failed: UID in precondition: {metadata['uid']}, UID in object meta: {uid_of(old)}"
            )
            raise Conflict.of(resource, name_of(obj), why)
        if metadata.get("resourceVersion") not in (None, old["metadata"]["resourceVersion"]):
            raise Conflict.of(resource, name_of(obj), _MODIFIED)
        return old

    def _follow_options(self, request: Request, resource: Resource, obj: Json) -> None:
        """Before a creation."""
        options, namespace = self.store.options, namespace_of(obj)
        is_provided = "NamespaceAutoProvision" in options.enabled_plugins and namespace and not request.dry_run
        if is_provided and not self.find("Namespace", "", namespace):
            self.create(request, {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}})
        for container, path in field.items(obj["spec"], "containers", "spec") if resource.kind_id == "Pod" else ():
            if not options.allows_privileged and dig(container, "securityContext", "privileged"):
                _refuse(
                    resource,
                    obj,
                    [field.forbidden(f"{path}.securityContext.privileged", "disallowed by cluster policy")],
                )

    def _mutate(self, write: Attributes) -> Sequence[AdmissionPlugin]:
        """Returns the plugins that handle the write."""
        plugins = self._admission.plugins_for(write.operation, write.resource.kind_id)
        for plugin in plugins:
            plugin.mutate(self, write)
        return plugins

    def _validate(self, write: Attributes, plugins: Sequence[AdmissionPlugin]) -> None:
        for plugin in plugins:
            plugin.validate(self, write)

    def _check_growth(self, request: Request, resource: Resource, obj: Json, old: Json) -> None:
        """For a client's update. A controller's must go through, or a full cluster could not even shrink."""
        if not request.dry_run:
            check_storable(obj)
            self._capacity.check(resource, obj, old)

    def _replace(self, request: Request, kind: Kind, obj: Json, old: Json, tracked: Tracked | None = None) -> Json:
        """Store an object in the place of `old`, or remove it if nothing holds up its deletion any more."""
        if request.dry_run:
            return self._commit(request, obj, tracked)
        is_encrypting = encryption.is_in_use(self.store)
        is_stale = is_encrypting and encryption.is_stale(self.store, kind.resource, old)
        if obj == old and not is_stale and not (tracked and tracked.changes_owners):
            return old
        kind.strategy.unshare(self.store, old)
        if deletion.is_due_for_removal(obj):
            self.store.remove(old, request)
            if is_encrypting:
                encryption.note_write(self.store, kind.resource, old, is_removal=True)
            return obj
        return self._commit(request, obj, tracked)

    def _commit(self, request: Request, obj: Json, tracked: Tracked | None = None) -> Json:
        """A dry run leaves no record to work out `managedFields` from, so its result carries them."""
        if request.dry_run:
            return tracked.managers.shown_in(obj) if tracked else obj
        if tracked:
            self.store.field_managers[uid_of(obj)] = tracked.managers.record()
        if encryption.is_in_use(self.store):
            encryption.note_write(self.store, self.registry.resource_of(kind_id(obj)), obj)
        return self.store.put(obj, request)

    def _with_true_condition(self, pod: Json, condition: Json) -> Json:
        return status_with(pod, [condition | {"status": "True", "lastProbeTime": None}], self.clock.timestamp())


def _refuse(resource: Resource, obj: Json, errors: list[FieldError]) -> None:
    if errors:
        raise Invalid.of(resource.kind, resource.group, obj["metadata"].get("name", ""), errors)
