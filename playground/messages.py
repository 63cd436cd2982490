"""Layers below `web` know no language: they mark their English messages, and `web` translates them."""

from collections.abc import Callable
from dataclasses import dataclass, field


def N_(text: str) -> str:
    return text


@dataclass(frozen=True)
class Message:
    """A whole sentence marked with `N_`, and the values for its `%(name)s` places, which are never translated.

    Backquotes in the sentence mark code.
    """

    text: str
    values: dict[str, str] = field(default_factory=dict)

    def worded(self, translate: Callable[[str], str] = str) -> str:
        return translate(self.text) % self.values if self.values else translate(self.text)
