from itertools import groupby
from typing import Any

from django import template
from django.utils.translation import get_language

from playground.web.teach import roster
from playground.web.teach.assignments import title_of
from playground.web.teach.models import Assignment, Classroom, Membership
from playground.web.teach.results import results_of

# Where the comma is the decimal sign, Excel expects semicolons.
SEMICOLON_LANGUAGES = ("de", "es", "ru")

register = template.Library()


@register.inclusion_tag("teach/pieces/download.html")
def download_results(classroom: Classroom) -> dict[str, Any]:
    return {"classroom": classroom, "prefers_semicolons": get_language() in SEMICOLON_LANGUAGES}


@register.inclusion_tag("teach/pieces/results_at_stake.html")
def results_at_stake(member: Membership | None = None, **which_assignments: Any) -> dict[str, Any]:
    """For a page that deletes something: the results that would go with it, class by class."""
    assignments = Assignment.objects.filter(**which_assignments).select_related("classroom").order_by("classroom", "id")
    classes = []
    for classroom, assigned in groupby(assignments, lambda it: it.classroom):
        members, lines = [member] if member else roster.members_of(classroom.id), []
        for assignment in assigned:
            if begun := [it for it in results_of(members, [assignment]) if it.attempt]:
                lines.append((title_of(assignment), len(begun), sum(bool(it.completed_at) for it in begun)))
        if lines:
            classes.append((classroom, lines))
    return {"classes": classes}
