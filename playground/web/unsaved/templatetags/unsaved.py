"""Lets a workspace say that it has no unsaved texts, which spares the page a request."""

from django import template

from playground.web.learn.models import Attempt

register = template.Library()


@register.filter
def has_unsaved_texts(attempt: Attempt) -> bool:
    return attempt.unsavedtext_set.filter(is_dropped=False).exists()
