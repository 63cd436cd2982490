"""How much a cluster holds: the sizes that Kubernetes accepts, and the playground's limits, refused as a quota is."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from playground.cluster.apiserver.store import EVENTS_KEPT, Change, Store
from playground.limits import MIB, Limits
from playground.machinery.core.pod_spec import all_containers
from playground.machinery.discovery import Resource
from playground.machinery.errors import Forbidden, RequestEntityTooLarge, StatusError
from playground.machinery.objects import REQUEST_BYTES, Json, key_of, kind_id, to_json

CONTAINERS_IN_A_POD = 50
_GRPC_BYTES = 2 * MIB
_ETCD_BYTES = 3 * MIB // 2


class _Weight(NamedTuple):
    bytes: int = 0
    containers: int = 0


class _Demand(NamedTuple):
    what: str
    requested: int
    used: int
    limit: int


def check_request(body: Any) -> None:
    if len(to_json(body)) > REQUEST_BYTES:
        raise RequestEntityTooLarge(f"Request entity too large: limit is {REQUEST_BYTES}")


def check_storable(obj: Json) -> None:
    """etcd's limits, which there apply to the slightly smaller protobuf."""
    size = len(to_json(obj))
    if size > _GRPC_BYTES:
        why = f"trying to send message larger than max ({size} vs. {_GRPC_BYTES})"
        raise StatusError(f"rpc error: code = ResourceExhausted desc = {why}")
    if size > _ETCD_BYTES:
        raise StatusError("etcdserver: request is too large")


class Capacity:
    """Weighs the stored objects when it is first asked, and from then on only those that were written."""

    def __init__(self, store: Store, limits: Limits) -> None:
        self._store, self._limits = store, limits
        self._total = _Weight()
        self._weights: dict[tuple[str, str], _Weight] = {}
        self._unweighed: dict[tuple[str, str], Json | None] | None = None
        store.watchers.append(self._notice)

    def check(self, resource: Resource, obj: Json, old: Json | None = None) -> None:
        """Raises unless there is room for a new object, or for what one has grown by."""
        for what, requested, used, limit in self._demands(resource, obj, old):
            if requested > 0 and used + requested > limit:
                amounts = f"requested: {what}={requested}, used: {what}={used}, limited: {what}={limit}"
                name = obj["metadata"]["name"]
                raise Forbidden.of(resource, name, f"exceeded quota: playground-limits, {amounts}")

    def _demands(self, resource: Resource, obj: Json, old: Json | None) -> Iterator[_Demand]:
        kind, limits, store = resource.kind_id, self._limits, self._store
        if kind == "Event":
            # Their ring buffer bounds their number.
            yield _Demand("bytes-per-event", _weigh(obj).bytes, 0, limits.cluster_bytes // EVENTS_KEPT)
            return
        if old is None:
            if limit := {"Pod": limits.pods, "Node": limits.nodes}.get(kind):
                yield _Demand(resource.plural, 1, len(store.of_kind(kind)), limit)
            yield _Demand("objects", 1, store.count(), limits.objects)
        after, before = _weigh(obj), _weigh(old)
        yield _Demand("containers-per-pod", after.containers, 0, CONTAINERS_IN_A_POD)
        yield _Demand("containers", after.containers - before.containers, self._used().containers, limits.containers)
        yield _Demand("bytes", after.bytes - before.bytes, self._used().bytes, limits.cluster_bytes)

    def _notice(self, change: Change) -> None:
        if self._unweighed is not None and change.kind != "Event":
            self._unweighed[change.kind, key_of(change.obj)] = change.new

    def _used(self) -> _Weight:
        if self._unweighed is None:
            self._unweighed = {(kind_id(obj), key_of(obj)): obj for obj in self._store.everything()}
        while self._unweighed:
            key, obj = self._unweighed.popitem()
            total, before, after = self._total, self._weights.pop(key, _Weight()), _weigh(obj)
            self._total = _Weight(
                total.bytes + after.bytes - before.bytes, total.containers + after.containers - before.containers
            )
            if obj:
                self._weights[key] = after
        return self._total


def _weigh(obj: Json | None) -> _Weight:
    if obj is None:
        return _Weight()
    return _Weight(len(to_json(obj)), len(list(all_containers(obj["spec"]))) if kind_id(obj) == "Pod" else 0)
