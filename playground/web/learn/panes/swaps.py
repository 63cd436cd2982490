"""htmx's out-of-band swaps for one tab, which is sent only what differs from what it has."""

import json
import pickle
from collections.abc import Hashable
from functools import lru_cache
from html import escape
from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import get_language

from playground.web.keyed import CacheKey

_NOTHING = object()
LARGEST_SHARED_BYTES = 500


def render_piece(template: str, **context: Any) -> str:
    return render_to_string(f"learn/pieces/{template}.html", context)


def render_shared(template: str, key: Hashable, **context: Any) -> str:
    """For a piece that many learners see alike. Contexts that render differently must have different keys."""
    return _render_shared(template, get_language(), CacheKey(key, context))


@lru_cache(maxsize=4096)
def _render_shared(template: str, language: str, context: CacheKey[dict[str, Any]]) -> str:
    return render_piece(template, **context.value)


class Swaps:
    def __init__(self) -> None:
        self._pending: list[str] = []
        self._shown: dict[str, object] = {}

    def flush(self) -> str:
        pending, self._pending = self._pending, []
        return "".join(pending)

    def piece(self, element_id: str, template: str, **data: Any) -> bool:
        """Fill an element from a template, if its data has changed."""
        if has_changed := self.has_changed(element_id, data):
            is_small = len(key := pickle.dumps(data)) <= LARGEST_SHARED_BYTES
            html = render_shared(template, key, **data) if is_small else render_piece(template, **data)
            self.swap("innerHTML", element_id, html)
        return has_changed

    def text(self, element_id: str, text: str) -> None:
        if self.has_changed(element_id, text):
            self.swap("innerHTML", element_id, escape(text))

    def signal(self, name: str, **values: Any) -> None:
        """Data for the page's scripts, rather than for the learner's eyes."""
        value = escape(json.dumps(values, ensure_ascii=False))
        self.swap("beforeend", "signals", f'<data data-signal="{name}" value="{value}"></data>')

    def swap(self, how: str, element_id: str, html: str) -> None:
        self._pending.append(f'<div hx-swap-oob="{how}:#{element_id}">{html}</div>')

    def replace(self, html: str) -> None:
        """Replace the element that has this one's id."""
        self._pending.append(html)

    def has_changed(self, key: str, data: object) -> bool:
        has_changed = self._shown.get(key, _NOTHING) != data
        self._shown[key] = data
        return has_changed

    def forget(self, prefix: str = "") -> None:
        """These elements were replaced along with their parent."""
        self._shown = {key: data for key, data in self._shown.items() if not key.startswith(prefix)}
