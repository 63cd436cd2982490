"""What an object's fields and data say, however the learner has spelt it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar

from pydantic import Field

from playground.cluster.cluster import Cluster
from playground.course.goals.base import GoalType, Kinds
from playground.course.goals.file import as_text, is_same_text
from playground.course.goals.metadata import FieldPath, field_finding, field_text
from playground.course.goals.verdict import Verdict, unmet
from playground.course.values import Filled
from playground.machinery.core.secrets import contents_of
from playground.machinery.cron import ScheduleError, parse_schedule
from playground.machinery.objects import Json, kind_id
from playground.machinery.quantity import QuantityError, parse_quantity
from playground.messages import N_

NO_KEY = N_("%(object)s has no key `%(key)s`")
OTHER_VALUE = N_("%(object)s holds `%(value)s` under `%(key)s`")

_IN_ORDER = re.compile(r"\.(command|args)\[\*\]$")
_QUANTITY = re.compile(r"\.(requests|limits|hard|capacity)\.")
_PORT_OF_CONTAINER = re.compile(r"(?P<container>.*)\.(\w+Probe|lifecycle\.\w+)\.\w+\.port")


class Settings(GoalType):
    settings: dict[FieldPath, str] = Field(
        default={},
        description="As fields, but a list, quantity, schedule or probe's port may be spelt in any way.",
    )

    def check_object(self, obj: Json, cluster: Cluster) -> Iterator[Verdict]:
        for path, wanted in self.settings.items():
            if _meaning(path, text := field_text(path, obj), obj) != _meaning(path, wanted, obj):
                yield field_finding(path, text, obj)


class Data(GoalType):
    kinds: ClassVar[Kinds] = ("ConfigMap", "Secret")

    data: dict[Filled, str] = Field(
        default={}, description="For a ConfigMap or a Secret: keys and their plain text. The last newline is optional."
    )

    def check_object(self, obj: Json, cluster: Cluster) -> Iterator[Verdict]:
        contents = contents_of(obj)
        for key, wanted in self.data.items():
            if key not in contents:
                yield unmet(NO_KEY, obj, key=key)
            elif not _is_same_value(value := as_text(contents[key]), wanted, kind_id(obj)):
                yield unmet(OTHER_VALUE, obj, key=key, value=value)


def _meaning(path: str, text: str, obj: Json) -> object:
    if port := _PORT_OF_CONTAINER.fullmatch(path):
        names, numbers = (
            field_text(f"{port['container']}.ports[?(@.name)].{it}", obj) for it in ("name", "containerPort")
        )
        return dict(zip(names.split(), numbers.split(), strict=False)).get(text, text)
    if path == ".spec.schedule":
        with suppress(ScheduleError):
            return parse_schedule(text)
    if _QUANTITY.search(path) and text:
        with suppress(QuantityError):
            return parse_quantity(text)
    return set(text.split()) if "[*]" in path and not _IN_ORDER.search(path) else text


def _is_same_value(value: str, wanted: str, kind: str) -> bool:
    if "\n" in wanted.rstrip("\n"):
        return is_same_text(value, wanted)
    # An extra newline in the value is not accepted, as it would spoil a password.
    return wanted.rstrip("\n") == value.rstrip("\n") if kind == "ConfigMap" else value in (wanted, wanted.rstrip("\n"))
