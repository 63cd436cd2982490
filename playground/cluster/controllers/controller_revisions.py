"""The ControllerRevisions in which DaemonSets and StatefulSets keep their templates."""

from playground.cluster.controllers.ownership import controller_reference, require_selected
from playground.machinery.objects import Json, annotations_of, labels_of, namespace_of


def revision_data(owner: Json) -> Json:
    """The patch that brings back the owner's present template."""
    return {"spec": {"template": owner["spec"]["template"] | {"$patch": "replace"}}}


def new_revision(owner: Json, name: str, hash_label: dict[str, str], number: int) -> Json:
    """Not yet stored. Raises if the owner would not select it."""
    metadata = {
        "name": name,
        "namespace": namespace_of(owner),
        "labels": labels_of(owner["spec"]["template"]) | hash_label,
        "annotations": annotations_of(owner),
        "ownerReferences": [controller_reference(owner)],
    }
    revision = {"apiVersion": "apps/v1", "kind": "ControllerRevision", "metadata": metadata}
    require_selected(owner, revision)
    return revision | {"data": revision_data(owner), "revision": number}
