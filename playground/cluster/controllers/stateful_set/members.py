"""A StatefulSet's pods and their claims: each has a number, and a name that outlives it."""

import re
from typing import NamedTuple

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.controllers.ownership import controller_reference, require_selected, selects, update_metadata
from playground.cluster.controllers.pods import ready_since_ms
from playground.machinery.core import storage
from playground.machinery.core.conditions import has_ended
from playground.machinery.core.well_known import CONTROLLER_REVISION_HASH
from playground.machinery.errors import AlreadyExists, Conflict, StatusError
from playground.machinery.objects import (
    Json,
    dig,
    is_terminating,
    labels_of,
    name_of,
    namespace_of,
    owner_references,
    uid_of,
)

COMPONENT = "statefulset-controller"
NAME_LABEL = "statefulset.kubernetes.io/pod-name"
INDEX_LABEL = "apps.kubernetes.io/pod-index"


class Member(NamedTuple):
    """What the controller reads of a pod, worked out once for each version of it."""

    pod: Json
    revision: str
    ready_since_ms: int | None
    is_terminating: bool
    has_ended: bool
    is_selected: bool
    needs_mending: bool


def ordinal_of(stateful_set: Json, pod: Json) -> int | None:
    prefix, _, digits = name_of(pod).rpartition("-")
    return int(digits) if prefix == name_of(stateful_set) and re.fullmatch("0|[1-9][0-9]{0,9}", digits) else None


def wanted_ordinals(stateful_set: Json) -> range:
    start = dig(stateful_set, "spec", "ordinals", "start", default=0)
    return range(start, start + stateful_set["spec"]["replicas"])


def member(stateful_set: Json, pod: Json) -> Member:
    phase, labels = pod["status"].get("phase"), labels_of(pod)
    return Member(
        pod,
        labels.get(CONTROLLER_REVISION_HASH, ""),
        ready_since_ms(pod) if phase == "Running" else None,
        is_terminating(pod),
        has_ended(pod),
        selects(stateful_set, pod),
        needs_mending=labels.get(NAME_LABEL) != name_of(pod),
    )


class PodControl:
    """Writes one StatefulSet's pods and claims, and reports each write in an Event."""

    def __init__(self, api: InternalClient, stateful_set: Json) -> None:
        self._api, self._set, self._spec = api, stateful_set, stateful_set["spec"]
        self._name, self._namespace = name_of(stateful_set), namespace_of(stateful_set)

    def create(self, ordinal: int, revision: Json) -> None:
        name = f"{self._name}-{ordinal}"
        try:
            self.create_claims(name)
            pod = self._pod(ordinal, revision)
            require_selected(self._set, pod)
            self._api.create(pod)
        except StatusError as error:
            if not isinstance(error, AlreadyExists):
                self._report("create", f"Pod {name}", f"failed error: {error.message}")
            raise
        self._set_claim_owners(self._api.get("Pod", self._namespace, name))
        self._report("create", f"Pod {name}", "successful")

    def delete(self, pod: Json) -> None:
        self._api.delete("Pod", self._namespace, name_of(pod))
        self._report("delete", f"Pod {name_of(pod)}", "successful")

    def mend(self, pod: Json, ordinal: int) -> None:
        update_metadata(self._api, pod, labels=labels_of(pod) | self._identity(ordinal))
        self._report("update", f"Pod {name_of(pod)}", "successful")

    def create_claims(self, pod_name: str) -> None:
        for name, template in self._claim_templates(pod_name).items():
            if existing := storage.find_claim(self._api.store, self._namespace, name):
                if is_terminating(existing):
                    raise Conflict(f"pvc {name} is being deleted")
                continue
            labels = labels_of(template) | self._spec["selector"].get("matchLabels", {})
            metadata = template["metadata"] | {"name": name, "namespace": self._namespace, "labels": labels}
            self._api.create(template | {"metadata": metadata})
            self._report("create", f"Claim {name} Pod {pod_name}", "success")

    def apply_retention(self, pod: Json, ordinal: int) -> None:
        if self._set_claim_owners(pod) and ordinal in wanted_ordinals(self._set):
            self._report("update", f"Pod {name_of(pod)}", "successful")

    def _set_claim_owners(self, pod: Json) -> bool:
        """The retention policy is carried out by the garbage collector. Returns whether a claim changed."""
        changed = False
        policy, owner = self._spec["persistentVolumeClaimRetentionPolicy"], None
        ordinal = ordinal_of(self._set, pod)
        if policy["whenScaled"] == "Delete" and ordinal is not None and ordinal not in wanted_ordinals(self._set):
            owner = pod
        elif policy["whenDeleted"] == "Delete":
            owner = self._set
        for name in self._claim_templates(name_of(pod)):
            if claim := storage.find_claim(self._api.store, self._namespace, name):
                others = [
                    each for each in owner_references(claim) if each["uid"] not in (uid_of(pod), uid_of(self._set))
                ]
                wanted = [*others, controller_reference(owner)] if owner else others
                if wanted != owner_references(claim) and not any(each.get("controller") for each in others):
                    update_metadata(self._api, claim, ownerReferences=wanted)
                    changed = True
        return changed

    def _claim_templates(self, pod_name: str) -> dict[str, Json]:
        return {f"{name_of(each)}-{pod_name}": each for each in self._spec.get("volumeClaimTemplates", ())}

    def _identity(self, ordinal: int) -> dict[str, str]:
        return {NAME_LABEL: f"{self._name}-{ordinal}", INDEX_LABEL: str(ordinal)}

    def _pod(self, ordinal: int, revision: Json) -> Json:
        name = f"{self._name}-{ordinal}"
        template = dig(revision, "data", "spec", "template", default=self._spec["template"])
        claimed = {name_of(each): claim for claim, each in self._claim_templates(name).items()}
        volumes = [{"name": key, "persistentVolumeClaim": {"claimName": claim}} for key, claim in claimed.items()]
        volumes += [volume for volume in template["spec"].get("volumes", ()) if volume["name"] not in claimed]
        metadata = {key: dig(template, "metadata", key) for key in ("annotations", "finalizers")} | {
            "name": name,
            "generateName": f"{self._name}-",
            "namespace": self._namespace,
            "labels": labels_of(template) | self._identity(ordinal) | {CONTROLLER_REVISION_HASH: name_of(revision)},
            "ownerReferences": [controller_reference(self._set)],
        }
        spec = template["spec"] | {"hostname": name, "subdomain": self._spec["serviceName"], "volumes": volumes}
        return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}

    def _report(self, verb: str, subject: str, outcome: str) -> None:
        event_type, prefix = ("Warning", "Failed") if outcome.startswith("failed") else ("Normal", "Successful")
        message = f"{verb} {subject} in StatefulSet {self._name} {outcome}"
        self._api.record_event(self._set, event_type, prefix + verb.title(), message, COMPONENT)
