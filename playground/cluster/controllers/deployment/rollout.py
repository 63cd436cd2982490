"""One step of a Deployment towards its spec."""

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.controllers import pods
from playground.cluster.controllers.deployment import revisions, sizes
from playground.cluster.controllers.deployment.sizes import replicas_of, reported, total_replicas
from playground.cluster.controllers.deployment.status import Status, is_complete
from playground.cluster.controllers.ownership import controlled_by, require_selected
from playground.machinery.core.conditions import has_ended
from playground.machinery.core.well_known import DESIRED_REPLICAS
from playground.machinery.errors import StatusError
from playground.machinery.objects import Json, annotations_of, is_terminating, name_of, namespace_of

COMPONENT = "deployment-controller"


class Rollout:
    def __init__(self, api: InternalClient, deployment: Json, replica_sets: list[Json]) -> None:
        self._api = api
        self._deployment = deployment
        self._by_name = {name_of(each): each for each in sorted(replica_sets, key=revisions.age_order)}
        current = (name for name, each in self._by_name.items() if revisions.has_template_of(each, deployment))
        self._new_name = next(current, "")
        self.status = Status(deployment, api.clock)

    @property
    def new(self) -> list[Json]:
        """The ReplicaSet of the current template, if there is one."""
        return [self._by_name[self._new_name]] if self._new_name else []

    @property
    def _old(self) -> list[Json]:
        return [replica_set for name, replica_set in self._by_name.items() if name != self._new_name]

    @property
    def _active(self) -> list[Json]:
        return [replica_set for replica_set in self._by_name.values() if replicas_of(replica_set)]

    @property
    def _next_revision(self) -> int:
        return max(map(revisions.revision_of, self._old), default=0) + 1

    def step(self) -> None:
        """Raises StatusError if a write to a ReplicaSet is refused."""
        deployment, paused = self._deployment, self._deployment["spec"].get("paused")
        self._refresh_new()
        if is_terminating(deployment):
            self.status.count(self.new, self._old)
            return
        self.status.note_pause()
        if paused or self._was_resized():
            self._resize()
            if paused:
                self._prune_history()
            self.status.count(self.new, self._old)
            return
        if sizes.is_rolling(deployment) or self._clear_old():
            if not self.new:
                self._create_new()
            if not self.new:
                return
            self._advance(self.new[0])
        if is_complete(deployment, self.status.fields):
            self._prune_history()
        self.status.count(self.new, self._old)
        self.status.judge_progress(self.new, self._old)

    def _refresh_new(self) -> None:
        for new in self.new:
            if (latest := revisions.as_latest(new, self._deployment, self._next_revision)) != new:
                self._write(latest)
            if not self.status.progress_reason:
                self.status.set_progress("True", "FoundNewReplicaSet", f'Found new replica set "{name_of(new)}"')

    def _create_new(self) -> None:
        deployment, namespace = self._deployment, namespace_of(self._deployment)
        if pods.is_closing(self._api, namespace):
            return
        size = sizes.next_size(deployment, 0, total_replicas(self._old))
        replica_set = revisions.new_replica_set(deployment, self._next_revision, size)
        name = name_of(replica_set)
        if self._api.find("ReplicaSet", namespace, name):
            # The changed count gives another hash, and its write brings the next attempt.
            self.status.fields["collisionCount"] = self.status.fields.get("collisionCount", 0) + 1
            return
        try:
            require_selected(deployment, replica_set)
            self._by_name[name] = self._api.create(replica_set)
        except StatusError as error:
            message = f'Failed to create new replica set "{name}": {error.message}'
            self.status.set_progress("False", "ReplicaSetCreateError", message)
            self._api.record_event(deployment, "Warning", "ReplicaSetCreateError", message, COMPONENT)
            raise
        self._new_name = name
        self._announce(name, 0, size)
        self.status.set_progress("True", "NewReplicaSetCreated", f'Created new replica set "{name}"')

    def _advance(self, new: Json) -> None:
        size = sizes.next_size(self._deployment, replicas_of(new), total_replicas(self._active))
        if size != replicas_of(new):
            self._scale(new, size)
        else:
            self._shrink_old(new)

    def _shrink_old(self, new: Json) -> None:
        """First the old pods that serve nobody, then as many as availability can spare."""
        needed = sizes.min_available(self._deployment)
        removable = total_replicas(self._old) + reported([new], "availableReplicas") - needed
        if removable <= 0:
            return
        for old in self._old:
            unhealthy = min(replicas_of(old) - reported([old], "availableReplicas"), removable)
            if unhealthy < 0:
                # Its status has not caught up with its last scaling.
                return
            removable -= self._shrink(old, unhealthy)
        spare = reported(self._by_name.values(), "availableReplicas") - needed
        for old in self._old:
            spare -= self._shrink(old, min(replicas_of(old), spare))

    def _clear_old(self) -> bool:
        """For the Recreate strategy: stop the old pods, and tell whether all of them are gone."""
        if sum(self._shrink(old, replicas_of(old)) for old in self._old):
            return False
        return all(has_ended(pod) for old in self._old for pod in controlled_by(self._api, old, "Pod"))

    def _was_resized(self) -> bool:
        remembered = (sizes.annotated_number(replica_set, DESIRED_REPLICAS) for replica_set in self._active)
        return any(replicas not in (None, replicas_of(self._deployment)) for replicas in remembered)

    def _resize(self) -> None:
        """Follow a change of `replicas` without moving the rollout on."""
        replicas, active = replicas_of(self._deployment), self._active
        if len(active) <= 1:
            for replica_set in active or self.new or self._old[-1:]:
                self._scale(replica_set, replicas)
        elif any(self._is_saturated(new) for new in self.new):
            for old in self._old:
                self._shrink(old, replicas_of(old))
        elif sizes.is_rolling(self._deployment):
            for replica_set, size in sizes.proportional_sizes(self._deployment, active):
                self._scale(replica_set, size)

    def _is_saturated(self, new: Json) -> bool:
        remembered = sizes.annotated_number(new, DESIRED_REPLICAS)
        return replicas_of(self._deployment) == replicas_of(new) == remembered == reported([new], "availableReplicas")

    def _prune_history(self) -> None:
        history = sorted((old for old in self._old if not is_terminating(old)), key=revisions.revision_of)
        for old in history[: max(len(history) - self._deployment["spec"]["revisionHistoryLimit"], 0)]:
            if not replicas_of(old) and not reported([old], "replicas"):
                self._api.delete("ReplicaSet", namespace_of(old), name_of(old))

    def _shrink(self, replica_set: Json, count: int) -> int:
        if count <= 0:
            return 0
        self._scale(replica_set, replicas_of(replica_set) - count)
        return count

    def _scale(self, replica_set: Json, size: int) -> None:
        annotations = annotations_of(replica_set) | sizes.size_annotations(self._deployment)
        scaled = replica_set | {
            "metadata": replica_set["metadata"] | {"annotations": annotations},
            "spec": replica_set["spec"] | {"replicas": size},
        }
        if scaled != replica_set:
            self._write(scaled)
            self._announce(name_of(replica_set), replicas_of(replica_set), size)

    def _write(self, replica_set: Json) -> None:
        self._by_name[name_of(replica_set)] = self._api.update(replica_set)

    def _announce(self, name: str, before: int, after: int) -> None:
        if before != after:
            message = f"Scaled {'up' if after > before else 'down'} replica set {name} from {before} to {after}"
            self._api.record_event(self._deployment, "Normal", "ScalingReplicaSet", message, COMPONENT)
