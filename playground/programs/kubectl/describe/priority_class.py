"""`kubectl describe priorityclass`"""

from playground.machinery.objects import Json, name_of
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import Lines


def describe(priority_class: Json, surroundings: Surroundings) -> Lines:
    yield f"Name:\t{name_of(priority_class)}"
    yield f"Value:\t{priority_class.get('value', 0)}"
    yield f"GlobalDefault:\t{text.boolean(priority_class.get('globalDefault'))}"
    yield f"PreemptionPolicy:\t{priority_class['preemptionPolicy']}"
    yield f"Description:\t{priority_class.get('description', '')}"
    yield from text.annotations(priority_class)
