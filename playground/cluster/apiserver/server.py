"""The API's verbs, on decoded objects. Results are the stored objects themselves, and must not be changed."""

from collections.abc import Callable, Iterable, Mapping

from playground.cluster.admission import admission, quota
from playground.cluster.apiserver import deletion, events, eviction
from playground.cluster.apiserver.capacity import Capacity, check_storable
from playground.cluster.apiserver.reader import Reader
from playground.cluster.apiserver.request import Request
from playground.cluster.apiserver.store import Store
from playground.cluster.auth import built_in
from playground.cluster.kinds import KINDS, Kind
from playground.cluster.kinds.metadata import validate_metadata, validate_metadata_update
from playground.limits import Limits
from playground.machinery import field
from playground.machinery.core.conditions import status_with
from playground.machinery.dice import Dice
from playground.machinery.discovery import resource_of
from playground.machinery.errors import AlreadyExists, Conflict, Invalid, NotSimulated
from playground.machinery.field import FieldError
from playground.machinery.objects import Json, annotations_of, is_terminating, name_of, namespace_of, uid_of
from playground.machinery.openapi.decoding import decode, normalize
from playground.machinery.openapi.schema import type_of

Warn = Callable[[Iterable[str]], None]
"""Only a client passes one."""

_SET_BY_SERVER = ("creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "resourceVersion", "uid")
_GENERATED_PREFIX_LENGTH = 58
_MODIFIED = "the object has been modified; please apply your changes to the latest version and try again"


def kind_named(kind: str) -> Kind:
    if kind not in KINDS:
        raise NotSimulated(f"the kind {kind} is not simulated here")
    return KINDS[kind]


class ApiServer(Reader):
    def __init__(self, store: Store, dice: Dice, limits: Limits) -> None:
        super().__init__(store, dice, limits)
        self.records_events = True
        """A copy that is made for a check is quicker without them."""
        self._capacity = Capacity(store, limits)
        self.on_read: dict[str, Callable[[Json], Json]] = {}
        """By kind, what fills in the fields that are computed when a client asks, such as heartbeats."""

    def create(self, request: Request, obj: Json, warn: Warn | None = None) -> Json:
        kind, obj = _with_defaults(obj)
        metadata = obj["metadata"]
        for key in _SET_BY_SERVER:
            metadata.pop(key, None)
        admission.admit_create(self, obj)
        while "name" not in metadata and "generateName" in metadata:
            name = metadata["generateName"][:_GENERATED_PREFIX_LENGTH] + self.dice.suffix()
            if not self.find(kind.name, namespace_of(obj), name):
                metadata["name"] = name
        metadata |= {"creationTimestamp": self.clock.timestamp(), "uid": self.dice.uid()}
        kind.assign(self, obj, None, dry_run=request.dry_run)
        kind.prepare_for_create(obj)
        _refuse(obj, [*validate_metadata(metadata, kind.name_errors), *kind.validate(obj)])
        self._admit_valid(kind, obj, None, warn)
        if existing := self.find(kind.name, namespace_of(obj), name_of(obj)):
            raise AlreadyExists.of(kind.resource, name_of(obj), terminating=is_terminating(existing))
        if warn and not request.dry_run:
            check_storable(obj)
        self._capacity.check(obj)
        if request.dry_run:
            return obj
        for charged, status in quota.charges(self, obj):
            self.update_status(request, charged, status)
        return self.store.put(obj, request)

    def update(self, request: Request, obj: Json, warn: Warn | None = None) -> Json:
        kind, obj = _with_defaults(obj)
        old = self._current(obj)
        admission.admit_update(obj, old)
        metadata = obj["metadata"]
        metadata.pop("generation", None)
        metadata |= {key: value for key, value in old["metadata"].items() if key in (*_SET_BY_SERVER, "generation")}
        if "status" in old:
            obj["status"] = old["status"]
        kind.assign(self, obj, old, dry_run=request.dry_run)
        kind.prepare_for_update(obj, old)
        _refuse(obj, [*validate_metadata_update(metadata, old["metadata"]), *kind.validate_update(obj, old)])
        self._admit_valid(kind, obj, old, warn)
        if warn and not request.dry_run:
            self._check_growth(obj, old)
        return obj if request.dry_run else self._write(request, obj, old)

    def update_prepared(self, request: Request, obj: Json) -> Json:
        """An update by a controller that builds the object as it is stored, so that it needs no decoding."""
        old = self._current(obj)
        admission.admit_update(obj, old)
        kind_named(obj["kind"]).prepare_for_update(obj, old)
        admission.check_valid_object(self, obj, old)
        return self._write(request, obj, old)

    def replace_status(self, request: Request, obj: Json) -> Json:
        """A client's write to the status subresource, which unlike a controller's is validated."""
        kind, obj = _with_defaults(obj)
        old = self._current(obj)
        changeable = kind.metadata_written_with_status
        metadata = {key: value for key, value in old["metadata"].items() if key not in changeable}
        metadata |= {key: value for key, value in obj["metadata"].items() if key in changeable}
        obj = old | {"metadata": metadata, "status": obj["status"]}
        _refuse(obj, [*validate_metadata_update(metadata, old["metadata"]), *kind.validate_status(obj)])
        if not request.dry_run:
            self._check_growth(obj, old)
        return obj if request.dry_run else self._write(request, obj, old)

    def _check_growth(self, obj: Json, old: Json) -> None:
        """For a client's update. A controller's must go through, or a full cluster could not even shrink."""
        check_storable(obj)
        self._capacity.check(obj, old)

    def _current(self, obj: Json) -> Json:
        """The stored object that `obj` is to replace. Raises Conflict unless `obj` was made from it."""
        resource, metadata = resource_of(obj["kind"]), obj["metadata"]
        old = self.get(obj["kind"], namespace_of(obj), name_of(obj))
        if metadata.get("uid", uid_of(old)) != uid_of(old):
            folder = "minions" if resource.kind == "Node" else resource.plural
            key = "/".join(filter(None, ("/registry", folder, namespace_of(obj), name_of(obj))))
            why = (
                f"StorageError: invalid object, Code: 4, Key: {key}, ResourceVersion: 0, AdditionalErrorMsg: "
                f"Precondition failed: UID in precondition: {metadata['uid']}, UID in object meta: {uid_of(old)}"
            )
            raise Conflict.of(resource, name_of(obj), why)
        if metadata.get("resourceVersion") not in (None, old["metadata"]["resourceVersion"]):
            raise Conflict.of(resource, name_of(obj), _MODIFIED)
        return old

    def update_status(
        self, request: Request, obj: Json, status: Json, annotations: Mapping[str, str] | None = None
    ) -> Json:
        """`annotations` are merged in with the same write, and start no new generation."""
        old = self.get(obj["kind"], namespace_of(obj), name_of(obj))
        if status != old["status"]:
            status, _ = decode(type_of(obj["kind"]).fields["status"].type, status)
        obj = old | {"status": status}
        if annotations:
            obj["metadata"] = old["metadata"] | {"annotations": {**annotations_of(old), **annotations}}
        return old if obj == old else self.store.put(obj, request)

    def delete(
        self,
        request: Request,
        kind: str,
        namespace: str,
        name: str,
        grace_seconds: int | None = None,
        propagation: str | None = None,
    ) -> Json:
        old = self.get(kind, namespace, name)
        policies = deletion.PROPAGATION_FINALIZERS
        if errors := [*field.one_of("propagationPolicy", propagation, policies)]:
            raise Invalid.of("DeleteOptions", "meta.k8s.io", "", errors)
        admission.admit_delete(old)
        # The garbage collector leaves Events alone, so nothing would take a finalizer off one.
        obj = deletion.mark_deleted(old, self.clock.now_ms, grace_seconds, None if kind == "Event" else propagation)
        return obj if request.dry_run else self._write(request, obj, old)

    def finalize_namespace(self, request: Request, obj: Json) -> Json:
        old = self.get("Namespace", "", name_of(obj))
        others = [name for name in old["spec"].get("finalizers", ()) if name != "kubernetes"]
        return self._write(request, old | {"spec": {"finalizers": others} if others else {}}, old)

    def bind(self, request: Request, pod: Json, node_name: str) -> Json:
        pod = self.get("Pod", namespace_of(pod), name_of(pod))
        if assigned := pod["spec"].get("nodeName"):
            why = f'pod {name_of(pod)} is already assigned to node "{assigned}"'
            raise Conflict.of(resource_of("Pod"), name_of(pod), why)
        status = self._with_true_condition(pod, {"type": "PodScheduled"})
        status.pop("nominatedNodeName", None)
        return self.store.put(pod | {"spec": pod["spec"] | {"nodeName": node_name}, "status": status}, request)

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
            self.store.put(stored, request)

    def _admit_valid(self, kind: Kind, obj: Json, old: Json | None, warn: Warn | None) -> None:
        if warn:
            warn(kind.warnings(obj, old))
        warnings = admission.check_valid_object(self, obj, old)
        if warn:
            warn(warnings)

    def _write(self, request: Request, obj: Json, old: Json) -> Json:
        if obj != old:
            built_in.take(self.store, old)
        if deletion.is_due_for_removal(obj):
            self.store.remove(old, request)
            return obj
        return old if obj == old else self.store.put(obj, request)

    def _with_true_condition(self, pod: Json, condition: Json) -> Json:
        return status_with(pod, [condition | {"status": "True", "lastProbeTime": None}], self.clock.timestamp())


def _with_defaults(obj: Json) -> tuple[Kind, Json]:
    kind = kind_named(obj["kind"])
    obj = normalize(kind.name, obj)
    obj["apiVersion"] = kind.resource.api_version
    for key in (
        ("managedFields", "selfLink") if kind.resource.namespaced else ("managedFields", "selfLink", "namespace")
    ):
        obj["metadata"].pop(key, None)
    kind.set_defaults(obj)
    return kind, obj


def _refuse(obj: Json, errors: list[FieldError]) -> None:
    if errors:
        resource = resource_of(obj["kind"])
        raise Invalid.of(resource.kind, resource.group, obj["metadata"].get("name", ""), errors)
