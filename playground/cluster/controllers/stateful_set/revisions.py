"""A StatefulSet's templates, past and present, as ControllerRevisions."""

from collections.abc import Collection
from itertools import count

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.controllers.controller_revisions import new_revision, revision_data
from playground.cluster.controllers.template_hash import template_hash
from playground.machinery.objects import Json, name_of, namespace_of

HASH_LABEL = "controller.kubernetes.io/hash"


def latest_revision(api: InternalClient, stateful_set: Json, history: list[Json]) -> Json:
    """The revision of the template, made or renumbered as the latest."""
    template, namespace = stateful_set["spec"]["template"], namespace_of(stateful_set)
    data = revision_data(stateful_set)
    highest = max((revision["revision"] for revision in history), default=0)
    if known := next((revision for revision in history if revision.get("data") == data), None):
        return known if known["revision"] == highest else api.update(known | {"revision": highest + 1})
    digests = (template_hash(template, collisions) for collisions in count())
    prefix = f"{name_of(stateful_set)}-"
    digest = next(each for each in digests if not api.find("ControllerRevision", namespace, prefix + each))
    return api.create(new_revision(stateful_set, prefix + digest, {HASH_LABEL: digest}, highest + 1))


def prune(api: InternalClient, history: list[Json], live: Collection[str], limit: int) -> None:
    unused = sorted((each for each in history if name_of(each) not in live), key=lambda each: each["revision"])
    for revision in unused[: max(len(unused) - limit, 0)] if limit >= 0 else ():
        api.delete("ControllerRevision", namespace_of(revision), name_of(revision))
