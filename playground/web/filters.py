"""Template filters and tags."""

import html
import re
from collections.abc import Iterable

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext

from playground.messages import Message
from playground.web.learn import identity

register = template.Library()


@register.filter
def with_code(text: str) -> SafeString:
    """Text, with what stands in backquotes set as code."""
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


@register.filter
def with_whole_flags(command: str) -> SafeString:
    """Keeps each flag on one line. A browser would otherwise break it after its dashes."""
    return mark_safe(re.sub(r"(?<= )--?\w[\w-]{0,24}", r'<span class="flag">\g<0></span>', escape(command)))


@register.filter
def as_sum(scores: Iterable[tuple[str, int]]) -> SafeString:
    """A template's loop over every plugin's score on every node would be most of the inspector's time."""
    return mark_safe(" + ".join(f"{html.escape(plugin)}&nbsp;{score}" for plugin, score in scores))


@register.filter
def worded(message: Message) -> SafeString:
    return with_code(message.worded(gettext))


@register.filter
def minutes_and_seconds(duration_ms: int) -> str:
    minutes, seconds = divmod(max(duration_ms, 0) // 1000, 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes:02}:{seconds:02}"


@register.simple_tag(takes_context=True)
def owner_key(context: template.RequestContext) -> str:
    return identity.owner_key(identity.learner_id(context.request))
