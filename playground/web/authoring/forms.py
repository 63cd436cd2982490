"""The studio's forms."""

from typing import Any

from django import forms
from django.conf import settings
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext, gettext_lazy

from playground.course.format.archive import MAX_ZIP_BYTES
from playground.course.format.encoding import MAX_FILE_BYTES
from playground.course.format.ways import WAYS
from playground.engine.studio.wording import Wording
from playground.web.authoring.models import LONGEST_TITLE
from playground.web.learn.course import current_course

LONGEST_LINE = 1000
LONGEST_TEXT = 20_000
_CODE = {"class": "code", "spellcheck": "false", "autocapitalize": "off", "wrap": "off"}


class NewForm(forms.Form):
    title = forms.CharField(label=gettext_lazy("Title"), max_length=LONGEST_TITLE)
    language = forms.ChoiceField(label=gettext_lazy("Language that you write in"), choices=settings.LANGUAGES)


class CopyForm(forms.Form):
    lesson = forms.ChoiceField(label=gettext_lazy("Lesson"))

    def __init__(self, *arguments: Any, language: str) -> None:
        super().__init__(*arguments)
        self.fields["lesson"].choices = [  # type: ignore[attr-defined]
            (section.titles[language], [(it.slug, it.text_in(language).title) for it in section.lessons])
            for section in current_course().sections
        ]


class ZipForm(forms.Form):
    zip = forms.FileField(label=gettext_lazy("Zip of a lesson's folder"), widget=forms.FileInput({"accept": ".zip"}))

    def clean_zip(self) -> bytes:
        upload = self.cleaned_data["zip"]
        if upload.size > MAX_ZIP_BYTES:
            message = gettext("A zip may have up to %(size)s. Zip only the lesson's folder.")
            raise forms.ValidationError(message % {"size": filesizeformat(MAX_ZIP_BYTES)})
        return bytes(upload.read())


class RevisionForm(forms.Form):
    """Says which revision the page showed, so that one tab never overwrites another unawares."""

    revision = forms.IntegerField(widget=forms.HiddenInput)
    overwrite = forms.BooleanField(widget=forms.HiddenInput, required=False)
    """The author has been told of the other tab's changes, and saves anyway."""


class ReplaceForm(ZipForm, RevisionForm):
    pass


class PublishForm(RevisionForm):
    """Either publishes, or answers a cheat with a goal or by calling it fair."""

    anyway = forms.BooleanField(required=False)
    goal = forms.CharField(required=False)
    fair = forms.ChoiceField(choices=[(way, way) for way in WAYS], required=False)
    step = forms.IntegerField(min_value=0, required=False)


class ScriptForm(RevisionForm):
    script = forms.CharField(
        label=gettext_lazy("Captured commands"),
        help_text=gettext_lazy("They run in this order, in a new cluster. Mend, add or remove any."),
        required=False,
        max_length=MAX_FILE_BYTES,
        widget=forms.Textarea(_CODE),
    )


class FileForm(RevisionForm):
    text = forms.CharField(required=False, strip=False, max_length=MAX_FILE_BYTES, widget=forms.Textarea(_CODE))


class TextForm(RevisionForm):
    title = forms.CharField(label=gettext_lazy("Title"), max_length=LONGEST_TITLE, required=False)
    body = forms.CharField(
        label=gettext_lazy("What the learner is to do"),
        help_text=gettext_lazy("Markdown works: `code`, **bold**, lists, links and tables."),
        required=False,
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 6}),
    )
    hints = forms.CharField(
        label=gettext_lazy("Hints"),
        help_text=gettext_lazy("One a line, in the order in which they are given. Every language needs as many."),
        required=False,
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 3}),
    )
    debrief = forms.CharField(
        label=gettext_lazy("Debrief"), required=False, max_length=LONGEST_TEXT, widget=forms.Textarea({"rows": 6})
    )
    heading = forms.CharField(label=gettext_lazy("Heading of the task"), max_length=LONGEST_TITLE, required=False)
    summary = forms.CharField(label=gettext_lazy("Summary, for lists"), max_length=LONGEST_LINE, required=False)
    minutes = forms.IntegerField(label=gettext_lazy("Minutes"), min_value=1, max_value=9999, required=False)

    def __init__(self, data: Any, wording: Wording, language: str, **initial: int) -> None:
        """`wording` fills the form, and stands in for a title, a heading or a label that is left blank."""
        self._before = wording
        super().__init__(data, initial=vars(wording) | {"hints": "\n".join(wording.hints)} | initial)
        if wording.debrief is None:
            del self.fields["debrief"]
        for number, (name, label) in enumerate(wording.labels.items(), 1):
            self.fields[f"goal-{name}"] = forms.CharField(
                label=gettext("Goal %(number)s") % {"number": number},
                initial=label,
                max_length=LONGEST_LINE,
                required=False,
            )
        for field in self.fields.values():
            field.widget.attrs["lang"] = language
        self.order_fields(["title", "body", *(f"goal-{name}" for name in wording.labels)])

    def wording(self) -> Wording:
        typed = {name: str(value).replace("\r\n", "\n") for name, value in self.cleaned_data.items()}
        return Wording(
            title=typed["title"] or self._before.title,
            heading=typed["heading"] or self._before.heading,
            summary=typed["summary"],
            body=typed["body"],
            labels={name: typed[f"goal-{name}"] or label for name, label in self._before.labels.items()},
            hints=[line.strip() for line in typed["hints"].split("\n") if line.strip()],
            debrief=typed.get("debrief"),
        )
