"""Whether a goal is met, and how a finding names objects and quotes values."""

import unicodedata
from typing import NamedTuple

from playground.machinery.objects import Json, name_of, namespace_of
from playground.messages import Message

# Shows what an author's script printed, untranslated.
VERBATIM = "%(what)s"
_LONGEST_VALUE = 80


class Verdict(NamedTuple):
    met: bool
    found: str
    """The finding, marked with `N_`. It never quotes a wanted text, which may be the task's answer."""
    values: dict[str, str]
    occasion: Message | None = None
    """What was done to a copy, if the goal is met now and only failed there."""
    is_vague: bool = False
    """Only the author knows what this failure means, so the goal's `::unmet` text is shown if it has one."""
    broke_ms: int | None = None
    """When something that had to hold throughout stopped holding."""


MET = Verdict(True, "", {})


def unmet(message: str, obj: Json | None = None, **values: object) -> Verdict:
    """A failed verdict. `obj`, and any other object among the values, is shown by kind and name."""
    shown = {name: title_of(it) if isinstance(it, dict) else visible(str(it)) for name, it in values.items()}
    return Verdict(False, message, shown | ({"object": title_of(obj)} if obj else {}))


def stand_in(kind: str, namespace: str, name: str) -> Json:
    """A minimal object, so that a finding can name one that does not exist."""
    return {"kind": kind, "metadata": {"namespace": namespace, "name": name}}


def title_of(obj: Json) -> str:
    prefix = "" if namespace_of(obj) in ("", "default") else f"{namespace_of(obj)}/"
    return f"{obj['kind'].partition('.')[0]} `{visible(prefix + name_of(obj))}`"


def visible(text: str) -> str:
    """The text, made safe to show between backquotes, with invisible characters escaped."""
    shown = "".join(map(_spelt, text[:_LONGEST_VALUE])) + ("…" if len(text) > _LONGEST_VALUE else "")
    return f'"{shown}"' if shown != " ".join(shown.split()) or not shown else shown


def _spelt(character: str) -> str:
    if character == " " or unicodedata.category(character)[0] not in "CZ":
        return character.replace("`", "'")
    return character.encode("unicode_escape").decode()
