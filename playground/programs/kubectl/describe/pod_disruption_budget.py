"""`kubectl describe poddisruptionbudget`"""

from playground.machinery.objects import Json, dig
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import UNSET, Lines, optional

_COUNTS = {
    "Allowed disruptions": "disruptionsAllowed",
    "Current": "currentHealthy",
    "Desired": "desiredHealthy",
    "Total": "expectedPods",
}


def describe(budget: Json, surroundings: Surroundings) -> Lines:
    spec = budget.get("spec", {})
    yield from text.identity(budget)
    yield from optional("Min available", spec.get("minAvailable"))
    yield from optional("Max unavailable", spec.get("maxUnavailable"))
    yield f"Selector:\t{text.selector(spec['selector']) if 'selector' in spec else UNSET}"
    yield "Status:"
    yield from (f"    {title}:\t{dig(budget, 'status', field, default=0)}" for title, field in _COUNTS.items())
