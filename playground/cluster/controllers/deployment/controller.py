"""Which changes concern a Deployment, and writing down the outcome of its rollout's step."""

from collections.abc import Iterator

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.backoff import Backoff, earliest
from playground.cluster.controllers.deployment.revisions import revision_of
from playground.cluster.controllers.deployment.rollout import COMPONENT, Rollout
from playground.cluster.controllers.deployment.sizes import is_rolling
from playground.cluster.controllers.ownership import Claims, find_controller
from playground.machinery.core.well_known import REVISION
from playground.machinery.errors import StatusError
from playground.machinery.objects import key_of


class DeploymentController(Controller):
    name = COMPONENT
    watches = ("*",)

    def __init__(self, api: InternalClient) -> None:
        super().__init__(api)
        self._claims = Claims(api, "Deployment", "ReplicaSet")
        self._backoff = Backoff(self)

    def keys(self, change: Change) -> Iterator[str]:
        if change.kind == "Deployment":
            yield key_of(change.obj)
        elif change.kind == "ReplicaSet":
            yield from self._claims.owners_to_wake(change)
        elif change.kind == "Pod" and not change.new:
            replica_set = find_controller(self.api, change.obj, "ReplicaSet")
            deployment = replica_set and find_controller(self.api, replica_set, "Deployment")
            if deployment and not is_rolling(deployment):
                yield key_of(deployment)
        yield from self._backoff.keys_to_wake(change)

    def reconcile(self, key: str) -> int | None:
        deployment = self.api.store.of_kind("Deployment").get(key)
        if not deployment:
            return self._backoff.retry_at_ms(key, None)
        rollout = Rollout(self.api, deployment, self._claims.claim(deployment))
        error = None
        try:
            rollout.step()
        except StatusError as refusal:
            error = refusal
        revision = {REVISION: str(revision_of(rollout.new[0]))} if rollout.new else {}
        self.api.update_status(deployment, rollout.status.as_json(), annotations=revision)
        return earliest(rollout.status.deadline_ms(), self._backoff.retry_at_ms(key, error))
