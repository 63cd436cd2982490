"""The ways around a task: what safeguards refuse, what the adversary tries, and what a task may call fair."""

from typing import Literal, get_args

Way = Literal[
    "nodes",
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
OBJECT = r"[A-Za-z]+/[a-z0-9][-a-z0-9.:]*"


def is_fair(fair: list[str], way: Way, target: str) -> bool:
    """By a step's `fair`. The target is written like `deployment/web`."""
    return any(entry.lower() in (EVERYTHING, way, target) for entry in fair)
