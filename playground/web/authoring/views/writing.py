"""The stages beside a live preview: the text as a form, and the files themselves. Both save as the author types."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.views.decorators.http import require_POST

from playground.course.format.bundle import LESSON_FILE, TEXT_FILES
from playground.course.format.encoding import MAX_FILE_BYTES, decode
from playground.course.format.rendering import LessonPage
from playground.course.format.spec import LANGUAGES
from playground.course.grading.progress import Progress
from playground.engine.studio import edits, surveys
from playground.engine.studio.specs import DraftSpec
from playground.engine.studio.wording import Wording
from playground.web.accounts.forms import form_view, posted
from playground.web.authoring.drafts import Draft, Outdated, Refusal
from playground.web.authoring.forms import FileForm, RevisionForm, TextForm
from playground.web.authoring.models import Occasion
from playground.web.authoring.views.studio import TASK_HEADING, go_to, page, require_valid, with_draft, worded_in
from playground.web.learn.access import Offer
from playground.web.learn.models import Purpose
from playground.web.learn.panes.lesson_pane import LessonPane


@dataclass(frozen=True, kw_only=True)
class _PreviewPane(LessonPane):
    rendered: LessonPage

    @property
    def page(self) -> LessonPage:
        return self.rendered


@with_draft
@form_view
def text(request: HttpRequest, draft: Draft) -> HttpResponse:
    spec, wordings = draft.survey.spec, draft.survey.wordings
    language = request.GET.get("language") or _main_language(request, draft)
    if language not in LANGUAGES:
        raise Http404
    if not (spec and spec.task) or (language in wordings and not wordings[language]):
        if request.method == "POST":
            return _refused(draft, Refusal(Outdated()))
        return redirect(reverse("exercise-files", args=[draft.exercise.slug], query={"name": f"{language}.md"}))
    wording = _wording_for(draft, spec, language)
    form = TextForm(posted(request), wording, language, revision=draft.exercise.revision, minutes=spec.minutes)
    if request.method == "POST":

        def save() -> None:
            draft.edit(edits.reword, language, form.wording(), form.cleaned_data["minutes"])

        return _autosave(request, draft, form, save, language)
    tabs = [(code, name, code in wordings) for code, name in settings.LANGUAGES]
    is_removable = bool(wordings.keys() - {language})
    context = {"form": form, "tabs": tabs, "written_in": language, "is_removable": is_removable}
    return page(request, draft, "text", **context, **_preview(request, draft, language))


@with_draft
@form_view
def files(request: HttpRequest, draft: Draft) -> HttpResponse:
    names = list(dict.fromkeys([LESSON_FILE, *TEXT_FILES, *draft.files]))
    name = request.GET.get("name") or LESSON_FILE
    if name not in names:
        raise Http404
    language = TEXT_FILES.get(name) or _main_language(request, draft)
    source = _editable(draft.files.get(name, b""))
    form = FileForm(posted(request), initial={"revision": draft.exercise.revision, "text": source})
    form.fields["text"].label = name
    if request.method == "POST":
        return _autosave(
            request, draft, form, lambda: draft.edit(edits.write_file, name, form.cleaned_data["text"]), language
        )
    tabs = [(it, it in draft.files) for it in names]
    is_removable = name in draft.files and name != LESSON_FILE
    context = {"form": form, "tabs": tabs, "name": name, "is_text": source is not None, "is_removable": is_removable}
    return page(request, draft, "files", **context, **_preview(request, draft, language))


@with_draft
@require_POST
def remove_file(request: HttpRequest, draft: Draft) -> HttpResponse:
    name = request.POST.get("name", "")
    try:
        require_valid(draft, RevisionForm(request.POST))
        if name != LESSON_FILE:
            draft.edit(edits.remove_file, name, keep=Occasion.REMOVING)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return go_to(draft, "text" if request.POST.get("stage") == "text" else "files")


def _autosave(request: HttpRequest, draft: Draft, form: Form, save: Callable[[], None], language: str) -> HttpResponse:
    """Changing the preview's step saves nothing, so that looking at a missing file does not create it."""
    try:
        if "only-preview" not in request.POST:
            require_valid(draft, form)
            save()
    except Refusal as refusal:
        return _refused(draft, refusal)
    preview = _preview(request, draft, language)
    problems = render_to_string("authoring/problems.html", preview | {"exercise": draft.exercise})
    return JsonResponse({"revision": draft.exercise.revision, "preview": preview["preview"], "problems": problems})


def _refused(draft: Draft, refusal: Refusal) -> HttpResponse:
    status = HTTPStatus.CONFLICT if isinstance(refusal, Outdated) else HTTPStatus.UNPROCESSABLE_ENTITY
    return JsonResponse({"revision": draft.exercise.revision, "error": str(refusal)}, status=status)


def _preview(request: HttpRequest, draft: Draft, language: str) -> dict[str, Any]:
    """The learner's own pane in that language, with every hint shown."""
    shown, problems = draft.work(surveys.preview, draft.exercise.slug, draft.files, language)
    if shown is None:
        return {"preview": "", "problems": problems}
    lesson, rendered = shown
    step = next((it for it in rendered.steps if it.id == request.POST.get("step")), rendered.steps[0])
    progress, offer = Progress(frozenset(), {}), Offer(Purpose.BENCH, lesson)
    pane = _PreviewPane(lesson, language, step.id, progress, offer, hints_shown=len(step.hints), rendered=rendered)
    with translation.override(language):
        return {"preview": render_to_string("authoring/preview.html", {"pane": pane}), "problems": problems}


def _main_language(request: HttpRequest, draft: Draft) -> str:
    written = [language for name, language in TEXT_FILES.items() if name in draft.files]
    return written[0] if written and request.LANGUAGE_CODE not in written else request.LANGUAGE_CODE


def _wording_for(draft: Draft, spec: DraftSpec, language: str) -> Wording:
    """A new language starts as a copy to be translated, except for the texts that the studio has translations of."""
    wordings, names = draft.survey.wordings, [goal.id for goal in spec.steps[0].goals]
    wording = wordings.get(language)
    if wording is None:
        heading = worded_in(language, TASK_HEADING)
        blank = Wording(draft.exercise.title, heading, debrief="" if spec.challenge else None)
        wording = next(filter(None, wordings.values()), blank)
        choices = draft.work(surveys.goal_choices, spec, settings.LIMITS)
        suggested = {it.goal.id: worded_in(language, it.label) for it in choices if it.label and it.is_kept}
        wording = replace(wording, heading=heading, labels=wording.labels | suggested)
    return replace(wording, labels={name: wording.labels.get(name, name) for name in names})


def _editable(content: bytes) -> str | None:
    with suppress(UnicodeDecodeError):
        if len(content) <= MAX_FILE_BYTES and b"\0" not in content:
            return decode(content)
    return None
