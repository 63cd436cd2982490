"""`kubectl describe namespace`"""

from playground.machinery.objects import Json, dig, name_of
from playground.programs.kubectl.describe import quotas, text
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import Lines, table


def describe(namespace: Json, surroundings: Surroundings) -> Lines:
    yield f"Name:\t{name_of(namespace)}"
    yield from text.labels_and_annotations(namespace)
    yield f"Status:\t{dig(namespace, 'status', 'phase', default='')}"
    if conditions := dig(namespace, "status", "conditions"):
        yield "Conditions:"
        yield from table("Type", "Status", "LastTransitionTime", "Reason", "Message", rows=map(_cells, conditions))
    yield from quotas.of_namespace(name_of(namespace), surroundings)


def _cells(condition: Json) -> list[str]:
    changed = text.long_time(condition.get("lastTransitionTime"))
    return [condition["type"], condition["status"], changed, condition.get("reason", ""), condition.get("message", "")]
