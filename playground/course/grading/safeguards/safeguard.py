"""One thing that a learner must not break, and the message for when they have."""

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
    """The message if it is broken. It may name what the learner has seen or done, but nothing of a solution."""


def says(text: str, target: str, **values: object) -> Message:
    return Message(text, {"object": target} | {name: str(value) for name, value in values.items()})
