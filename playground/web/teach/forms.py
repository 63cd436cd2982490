"""The forms of instructors and of learners."""

from datetime import UTC, datetime, tzinfo
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import get_language, gettext, gettext_lazy

from playground.course.format.lesson import Lesson
from playground.web.authoring.library import published_by
from playground.web.learn.course import current_course
from playground.web.learn.stored.lessons import page_of
from playground.web.teach import names
from playground.web.teach.models import LONGEST_CLASS_NAME, LONGEST_NAME, Classroom

YEARS = range(2000, 2200)
_zone_names = cache(available_timezones)


def zone_named(name: str) -> tzinfo:
    """The browser's time zone. Without one, times are in UTC and say so."""
    return ZoneInfo(name) if name in _zone_names() else UTC


class NameField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return names.tidied(super().to_python(value) or "")


class ClassForm(forms.Form):
    name = NameField(label=gettext_lazy("Name of the class"), max_length=LONGEST_CLASS_NAME)


class CodeForm(forms.Form):
    code = forms.CharField(
        label=gettext_lazy("Class code"),
        max_length=300,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}),
    )


class JoinForm(forms.Form):
    name = NameField(
        label=gettext_lazy("Your name"),
        help_text=gettext_lazy("As your instructor knows you."),
        max_length=LONGEST_NAME,
        widget=forms.TextInput({"autocomplete": "name"}),
    )
    # Neither answer is safe as a default: one takes somebody else's work, the other leaves the learner's own behind.
    work = forms.ChoiceField(
        label=gettext_lazy("Is it yours?"),
        choices=[
            ("add", gettext_lazy("Yes, join with it")),
            ("leave", gettext_lazy("No, keep it on this browser for whoever did it")),
        ],
        widget=forms.RadioSelect,
    )

    def __init__(self, data: Any, *, has_work: bool) -> None:
        super().__init__(data)
        if not has_work:
            del self.fields["work"]


class TermsForm(forms.Form):
    due_at = forms.DateTimeField(
        label=gettext_lazy("Due (optional)"),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
    )
    hints = forms.BooleanField(label=gettext_lazy("Hints"), required=False, initial=True)
    fixes = forms.BooleanField(label=gettext_lazy("Suggested fixes for waiting pods"), required=False, initial=True)
    solutions = forms.BooleanField(label=gettext_lazy("Solutions"), required=False, initial=True)

    @property
    def zone(self) -> tzinfo:
        return zone_named(self.data.get("zone", ""))

    def full_clean(self) -> None:
        with timezone.override(self.zone):
            super().full_clean()

    def clean_due_at(self) -> datetime | None:
        due_at: datetime | None = self.cleaned_data["due_at"]
        if due_at and str(self.zone) != self.data.get("zone", "UTC"):
            raise ValidationError(gettext("The server does not know your browser's time zone."))
        if due_at and due_at.year not in YEARS:
            raise ValidationError(gettext("Check the year."))
        return due_at


class AssignForm(TermsForm):
    slugs = forms.MultipleChoiceField(
        error_messages={"required": gettext_lazy("Tick at least one lesson or exercise.")},
    )

    def __init__(self, classroom: Classroom, data: Any) -> None:
        super().__init__(data)
        assigned = set(classroom.assignments.values_list("slug", flat=True))
        language = get_language() or "en"
        sections: list[tuple[str, list[Lesson]]] = [
            (gettext("Your exercises"), published_by(classroom.owner)),
            *((it.titles[language], it.lessons) for it in current_course().sections),
        ]
        self.sections = [
            (title, [(it.slug, page_of(it, language).title, it.slug in assigned) for it in lessons])
            for title, lessons in sections
            if lessons
        ]
        self.fields["slugs"].choices = [(it.slug, it.slug) for _, lessons in sections for it in lessons]  # type: ignore[attr-defined]
