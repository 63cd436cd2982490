"""Requests that are well formed, and refused."""

import re
from collections.abc import Iterator

from playground.insight.tips.failure import FailedCommand
from playground.insight.wording import say
from playground.machinery.objects import dig
from playground.messages import N_, Message

IMMUTABLE = N_(
    "`%(field)s` cannot change once the object exists. Keep it as it was, or delete and recreate the object."
)
MOSTLY_IMMUTABLE = N_(
    "Most of a %(kind)s's `spec` cannot change once it exists. "
    "Delete and recreate it: `kubectl replace --force -f FILE` does both."
)
SELECTOR = N_("The pod template's labels must match `spec.selector`, or the owner would not know its own pods.")
SELECTOR_LABEL = N_("The selector asks for `%(label)s`, but the pod template has no such label. Make the two agree.")
OVERWRITE = N_("That key already has a value. Add `--overwrite` to replace it.")
API_DOWN = N_("The API server is down. The machines still answer `ssh`, `crictl` and `journalctl`.")
DRAIN = {
    "DaemonSet-managed Pods (use": N_(
        "A DaemonSet would put its pods straight back. Add `--ignore-daemonsets` to leave them and drain the rest."
    ),
    "declare no controller (use": N_(
        "Some pods have no owner, so nothing would recreate them. Add `--force` to delete them for good."
    ),
    "local storage (use": N_(
        "Some pods keep data in an `emptyDir`, which goes with the pod. Add `--delete-emptydir-data` to accept that."
    ),
    "cannot delete daemonsets.apps": N_("Some pods belong to a DaemonSet that is gone. Add `--force` to delete them."),
    "violate the pod's disruption budget": N_(
        "A PodDisruptionBudget allows no more pods to be down. "
        "Add ready replicas on other nodes, or relax the budget: see `kubectl get pdb`."
    ),
    "more than one PodDisruptionBudget": N_(
        "A pod that several PodDisruptionBudgets select cannot be evicted. Leave it just one: see `kubectl get pdb`."
    ),
}
_MOSTLY_IMMUTABLE = {
    "pod updates may not change fields": "Pod",
    "updates to statefulset spec for fields other than": "StatefulSet",
    "spec is immutable after creation": "PersistentVolumeClaim",
}


def api_down(failure: FailedCommand) -> Iterator[Message]:
    if not failure.sandbox.cluster.machines.health.is_api_up and re.search("was refused|Timeout", failure.error):
        yield say(API_DOWN)


def immutable(failure: FailedCommand) -> Iterator[Message]:
    if kind := next((kind for sign, kind in _MOSTLY_IMMUTABLE.items() if sign in failure.error), None):
        yield say(MOSTLY_IMMUTABLE, kind=kind)
        return
    for line in failure.error.split("\n"):
        if re.search(
            "is immutable|may not change once set|may not be changed in an update|cannot change roleRef", line
        ):
            match = re.search(r"(?:^\* |invalid: \[?)([\w.\[\]]+): (?:Invalid value|Forbidden)", line)
            if match and not match[1].startswith("metadata.") and line.count(": Invalid value") < 2:
                yield say(IMMUTABLE, field=match[1])
                return


def selector(failure: FailedCommand) -> Iterator[Message]:
    if "`selector` does not match template `labels`" not in failure.error:
        return
    for document in failure.documents:
        wanted = dig(document, "spec", "selector", "matchLabels")
        if isinstance(wanted, dict):
            for key, value in wanted.items():
                if dig(document, "spec", "template", "metadata", "labels", key) != value:
                    yield say(SELECTOR_LABEL, label=f"{key}={value}")
                    return
    yield Message(SELECTOR)


def overwrite(failure: FailedCommand) -> Iterator[Message]:
    if "--overwrite is false" in failure.error and not failure.parsed[0].get("overwrite"):
        yield Message(OVERWRITE)


def drain(failure: FailedCommand) -> Iterator[Message]:
    if failure.found.command.name == "drain":
        yield from (Message(text) for sign, text in DRAIN.items() if sign in failure.error)
