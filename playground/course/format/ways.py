"""The ways around a task: what safeguards refuse, what the adversary tries, and what a task may call fair."""

import re
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field

from playground.cluster.kinds import BUILT_IN
from playground.course.problems import suggest
from playground.course.values import CUSTOM_KIND

Way = Literal[
    "nodes",
    "new-nodes",
    "node-labels",
    "taints",
    "cordons",
    "deleting",
    "stand-ins",
    "replicas",
    "placement",
    "tolerations",
    "pinning",
    "probes",
    "resources",
    "containers",
    "policies",
    "relabelling",
    "delays",
    "outages",
]
WAYS: tuple[Way, ...] = get_args(Way)
EVERYTHING = "everything"
_KINDS = [resource.kind.lower() for resource in BUILT_IN.resources if resource.simulated]


def _known(entry: str) -> str:
    kind, slash, name = entry.lower().partition("/")
    if slash and not ((kind in _KINDS or re.fullmatch(CUSTOM_KIND, kind)) and name):
        raise ValueError(f'"{entry}" names no object. Write it like deployment/web, with the kind in full.')
    if not slash and entry not in (*WAYS, EVERYTHING):
        raise ValueError(f'"{entry}" is not a way around a task. {suggest(entry, (*WAYS, EVERYTHING))}')
    return entry


Fair = Annotated[str, AfterValidator(_known), Field(examples=[*WAYS, EVERYTHING, "deployment/web"])]


def is_fair(fair: list[str], way: Way, target: str) -> bool:
    """Whether a step's `fair` allows this way or this target, which is written like `deployment/web`."""
    return any(entry.lower() in (EVERYTHING, way, target) for entry in fair)
