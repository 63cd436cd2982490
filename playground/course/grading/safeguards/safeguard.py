"""One thing that must still stand, and the words for when it does not."""

from collections.abc import Callable
from typing import NamedTuple

from playground.cluster.cluster import Cluster
from playground.course.format.ways import Way
from playground.messages import N_, Message

DELETED = N_("`%(object)s` has been deleted.")
CHANGED = N_("The setting `%(field)s` of `%(object)s` has been changed.")
WEAKENED = N_("The setting `%(field)s` of `%(object)s` has been removed or weakened.")


class Safeguard(NamedTuple):
    way: Way
    target: str
    """The object that it is about, like `deployment/web`."""
    breach: Callable[[Cluster], Message | None]
    """It may name what the learner has seen or done, but nothing of a solution."""


def says(text: str, target: str, **values: object) -> Message:
    return Message(text, {"object": target} | {name: str(value) for name, value in values.items()})
