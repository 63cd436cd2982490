"""The kinds of value that the schemas of `lesson.yaml` and `course.yaml` are built from."""

import re
from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from playground.cluster.kinds import BUILT_IN
from playground.course.problems import suggest
from playground.machinery.selectors import parse_selector

NAME = r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"
NAME_RULE = "Use up to 63 lower-case letters, digits and inner hyphens."
CUSTOM_KIND = r"[A-Za-z][-A-Za-z0-9]*(\.[a-z0-9][-a-z0-9]*){2,}"
_KINDS = [it.kind for it in BUILT_IN.resources if it.simulated and "list" in it.verbs and not it.alternate]


def shaped(pattern: str | re.Pattern[str], mend: str) -> AfterValidator:
    def validate(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f'"{text}" will not do. {mend}')
        return text

    return AfterValidator(validate)


def parsed_by(parse: Callable[[str], object], example: str) -> AfterValidator:
    def validate(text: str) -> str:
        try:
            parse(text)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{error}. Write it like {example}") from None
        return text

    return AfterValidator(validate)


def _known_kind(kind: str) -> str:
    if kind not in _KINDS and not re.fullmatch(CUSTOM_KIND, kind):
        advice = f"{suggest(kind, _KINDS)} Write a custom kind with its group, as in Widget.example.com."
        raise ValueError(f'"{kind}" is not a simulated kind. {advice}')
    return kind


OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Name = Annotated[str, shaped(NAME, NAME_RULE), Field(json_schema_extra={"pattern": f"^{NAME}$"})]
KindName = Annotated[
    str,
    AfterValidator(_known_kind),
    WithJsonSchema({"anyOf": [{"enum": _KINDS}, {"type": "string", "pattern": f"^{CUSTOM_KIND}$"}]}),
]
Filled = Annotated[str, AfterValidator(str.strip), Field(min_length=1)]
Strings = Annotated[list[Filled], OneOrMany]
Selector = Annotated[Filled, parsed_by(parse_selector, "app=web,tier!=db")]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)
