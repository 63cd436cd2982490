"""Finds the pod that a selector was probably meant for, when it matches none."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from playground.machinery.objects import Json, labels_of

MOST_SLIPS = 3
NAMING_KEYS = ("app", "run", "name", "k8s-app", "app.kubernetes.io/name")
_WEAK = 0.25
"""The likeness given to a label that is not spelt alike, but may be meant, such as `run` for `app`."""


class Slip(NamedTuple):
    """A label that the pod has in place of one that the selector asks for."""

    likeness: float
    key: str
    value: str


def near_miss(selector: dict[str, str], pods: Iterable[Json]) -> tuple[Json, list[Slip]] | None:
    """The nearest of the pods that have something like each label of the selector."""
    candidates = [(pod, slips) for pod in pods if (slips := _slips(selector, labels_of(pod)))]
    return min(candidates, key=lambda candidate: sum(1 - slip.likeness for slip in candidate[1]), default=None)


def _slips(selector: dict[str, str], labels: dict[str, str]) -> list[Slip]:
    missed = {key: value for key, value in selector.items() if labels.get(key) != value}
    if len(missed) > MOST_SLIPS:
        return []
    is_same_app = any(key in selector and key not in missed for key in NAMING_KEYS)
    slips = []
    for key, value in missed.items():
        others = {other: text for other, text in labels.items() if other == key or other not in selector}
        slip = max(_alike(key, value, others, is_same_app), default=None)
        if slip is None:
            return []
        slips.append(slip)
    return slips


def _alike(key: str, value: str, labels: dict[str, str], is_same_app: bool) -> Iterator[Slip]:
    for other_key, other_value in labels.items():
        # `kubectl run` writes run=web where `kubectl create deployment` writes app=web.
        of_key = _likeness(key, other_key) or (_WEAK if key in NAMING_KEYS and other_key in NAMING_KEYS else 0)
        if of_key and (of_value := _likeness(value, other_value) or (_WEAK if is_same_app and key == other_key else 0)):
            yield Slip(of_key * of_value, other_key, other_value)


@lru_cache(maxsize=4096)
def _likeness(typed: str, meant: str) -> float:
    """1 for the same text, less for a typo or a missing word, and 0 for another text."""
    if typed == meant:
        return 1
    typed, meant = typed.lower(), meant.lower()
    ratio = SequenceMatcher(None, typed, meant).ratio()
    has_one_wrong_letter = len(typed) == len(meant) > 1 and sum(a != b for a, b in zip(typed, meant, strict=True)) == 1
    has_swapped_letters = sorted(typed) == sorted(meant) and ratio >= 0.5
    fewer, more = sorted((set(re.split("[-_./]", text)) for text in (typed, meant)), key=len)
    # A shared word says little: shop-frontend and mail-frontend are two things.
    one, other = ("".join(sorted(words)) for words in (fewer - more, more - fewer))
    is_misspelt = ratio >= 0.75 and SequenceMatcher(None, one, other).ratio() >= 0.6
    if is_misspelt or has_one_wrong_letter or has_swapped_letters or fewer <= more:
        return 0.9 * max(ratio, 0.5)
    return 0
