"""A DaemonSet's templates, past and present, as ControllerRevisions."""

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.controllers.controller_revisions import new_revision, revision_data
from playground.cluster.controllers.template_hash import template_hash
from playground.machinery.core.well_known import CONTROLLER_REVISION_HASH
from playground.machinery.objects import Json, dig, labels_of, name_of, namespace_of

LONGEST_PREFIX = 223


def current_revision(api: InternalClient, daemon_set: Json, history: list[Json]) -> Json | None:
    """The revision of the template, made or renumbered as the latest. None if another object has its name."""
    template, namespace = daemon_set["spec"]["template"], namespace_of(daemon_set)
    data = revision_data(daemon_set)
    number = max((revision["revision"] for revision in history if revision.get("data") != data), default=0) + 1
    if current := next((revision for revision in history if revision.get("data") == data), None):
        return current if current["revision"] >= number else api.update(current | {"revision": number})
    digest = template_hash(template, dig(daemon_set, "status", "collisionCount", default=0))
    name = f"{name_of(daemon_set)[:LONGEST_PREFIX]}-{digest}"
    revision = new_revision(daemon_set, name, {CONTROLLER_REVISION_HASH: digest}, number)
    return None if api.find("ControllerRevision", namespace, name) else api.create(revision)


def hash_of(obj: Json) -> str:
    return labels_of(obj).get(CONTROLLER_REVISION_HASH, "")


def prune(api: InternalClient, daemon_set: Json, old: list[Json], pods: list[Json]) -> None:
    """Delete the oldest revisions past the limit, sparing those that a pod still runs."""
    live = set(map(hash_of, pods))
    unused = sorted((each for each in old if hash_of(each) not in live), key=lambda each: each["revision"])
    for revision in unused[: max(len(old) - daemon_set["spec"]["revisionHistoryLimit"], 0)]:
        api.delete("ControllerRevision", namespace_of(revision), name_of(revision))
