"""The API as the cluster's own components use it: no authorization, and no copies of the objects."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import cache

from playground.cluster.apiserver import events
from playground.cluster.apiserver.reader import Reader
from playground.cluster.apiserver.request import Request
from playground.cluster.apiserver.server import ApiServer
from playground.machinery.core.well_known import MIRROR_ANNOTATION
from playground.machinery.objects import Json, dig, is_terminating, namespace_of

_idle_request = cache(Request)


class InternalClient(Reader):
    """Each controller has one of its own, whose `request` names the work in hand as the cause of its writes."""

    def __init__(self, server: ApiServer, field_manager: str) -> None:
        # Not through Reader's constructor: every copy of a cluster makes some thirty of these.
        self.store, self.registry, self.clock = server.store, server.registry, server.clock
        self.dice, self.limits, self.server = server.dice, server.limits, server
        self.request = _idle_request(field_manager)

    @contextmanager
    def using(self, request: Request) -> Iterator[None]:
        """Make the writes of a block with another request, such as that of the command which asked for them."""
        usual, self.request = self.request, request
        try:
            yield
        finally:
            self.request = usual

    def noting(self, **note: str) -> AbstractContextManager[None]:
        """Tell the chronicle what the controller knew when it decided on the writes of a block."""
        return self.using(self.request._replace(note=note))

    def create(self, obj: Json, *, is_replica: bool = False) -> Json:
        return self.server.create(self.request, obj, is_replica=is_replica)

    def update(self, obj: Json) -> Json:
        return self.server.update(self.request, obj)

    def update_prepared(self, obj: Json) -> Json:
        return self.server.update_prepared(self.request, obj)

    def update_status(self, obj: Json, status: Json, *, annotations: Mapping[str, str] | None = None) -> Json:
        return self.server.update_status(self.request, obj, status, annotations)

    def delete(
        self, kind: str, namespace: str, name: str, *, grace_seconds: int | None = None, propagation: str | None = None
    ) -> Json:
        return self.server.delete(self.request, kind, namespace, name, grace_seconds, propagation)

    def finalize_namespace(self, namespace: Json) -> Json:
        return self.server.finalize_namespace(self.request, namespace)

    def bind(self, pod: Json, node_name: str) -> Json:
        return self.server.bind(self.request, pod, node_name)

    def record_event(
        self,
        obj: Json,
        event_type: str,
        reason: str,
        message: str,
        component: str,
        *,
        host: str = "",
        field_path: str = "",
        annotations: dict[str, str] | None = None,
    ) -> None:
        namespace = self.find("Namespace", "", namespace_of(obj) or "default")
        if namespace is None or is_terminating(namespace) or not self.store.events_kept:
            return
        subject = events.reference_to(obj, field_path)
        # A kubelet knows a static pod by its hash, and not by its mirror's UID.
        if component == "kubelet" and (digest := dig(obj, "metadata", "annotations", MIRROR_ANNOTATION)):
            subject["uid"] = digest
        event = {
            "involvedObject": subject,
            "type": event_type,
            "reason": reason,
            "message": message,
            "source": {"component": component} | ({"host": host} if host else {}),
            "reportingComponent": component,
            "reportingInstance": host,
            "metadata": {"annotations": annotations} if annotations else {},
        }
        self.server.record_event(self.request, event)
