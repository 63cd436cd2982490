"""Listing, creating, copying, zipping and deleting an instructor's exercises."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from playground.course.format import archive, bundle
from playground.course.format.bundle import LessonFiles
from playground.engine.studio import edits, surveys
from playground.engine.studio.wording import Wording
from playground.web.accounts.forms import form_view
from playground.web.accounts.roles import instructor_required, user_of
from playground.web.authoring import drafts
from playground.web.authoring.drafts import Draft, Refusal, in_worker
from playground.web.authoring.forms import CopyForm, NewForm, ReplaceForm, ZipForm
from playground.web.authoring.models import Occasion
from playground.web.authoring.views.studio import (
    TASK_HEADING,
    go_to,
    require_valid,
    stages_of,
    with_draft,
    worded_in,
    zip_response,
)
from playground.web.learn.course import folder_of
from playground.web.learn.identity import learner_id

MOST_PROBLEMS_TOLD = 3


@form_view
@instructor_required
@never_cache
def exercises(request: HttpRequest) -> HttpResponse:
    action, language = request.POST.get("action"), request.LANGUAGE_CODE
    forms: dict[str, Form] = {
        "new": NewForm(request.POST if action == "new" else None, initial={"language": language}),
        "copy": CopyForm(request.POST if action == "copy" else None, language=language),
        "upload": ZipForm(request.POST, request.FILES) if action == "upload" else ZipForm(),
    }
    if action in forms and forms[action].is_valid():
        try:
            name, edit, arguments = _origin(request, action, forms[action].cleaned_data)
            files, title = in_worker(learner_id(request), edits.titled, language, edit, *arguments)
            exercise = drafts.create(user_of(request), name, files, title)
            return redirect("exercise-start" if action == "new" else "exercise", exercise.slug)
        except Refusal as refusal:
            forms[action].add_error(None, str(refusal))
    own = user_of(request).exercises.order_by("-updated_at")
    return render(request, "authoring/exercises.html", {"exercises": own, "forms": forms})


@with_draft
@require_safe
def resume(request: HttpRequest, draft: Draft) -> HttpResponse:
    """The first stage that is not done, or else the text."""
    stages = [stage for stage in stages_of(draft) if stage["name"] != "publish"]
    is_guided = stages[-1]["name"] == "text"
    return go_to(draft, next((it for it in stages if is_guided and not it["is_done"]), stages[-1])["name"])


@with_draft
@require_safe
def download(request: HttpRequest, draft: Draft) -> HttpResponse:
    return zip_response(draft, draft.files)


@with_draft
@require_POST
def upload(request: HttpRequest, draft: Draft) -> HttpResponse:
    form = ReplaceForm(request.POST, request.FILES)
    try:
        require_valid(draft, form)
        files = draft.work(archive.from_zip, form.cleaned_data["zip"])[1]
        _require_loading(draft, files)
        draft.edit(edits.replace_all, files, keep=Occasion.REPLACING)
        messages.success(request, gettext("The draft now holds those files. What it held is under “Earlier drafts”."))
    except Refusal as refusal:
        messages.error(request, " ".join([gettext("The draft is unchanged."), str(refusal)]))
    return go_to(draft, "files")


@with_draft
@form_view
def delete(request: HttpRequest, draft: Draft) -> HttpResponse:
    if request.method != "POST":
        return render(request, "authoring/delete.html", {"exercise": draft.exercise})
    draft.exercise.delete()
    messages.success(request, gettext("“%(title)s” is deleted.") % {"title": draft.exercise.title})
    return redirect("exercises")


def _require_loading(draft: Draft, files: LessonFiles) -> None:
    if problems := draft.work(surveys.preview, draft.exercise.slug, files, "en").problems:
        advice = gettext("The zip's lesson has errors. Mend them, or upload it as a new exercise and mend them there.")
        raise Refusal(" ".join([advice, *(str(it.problem) for it in problems[:MOST_PROBLEMS_TOLD])]))


def _origin(
    request: HttpRequest, action: str, data: dict[str, Any]
) -> tuple[str, Callable[..., LessonFiles], list[Any]]:
    """A new exercise's name, and how a worker gets its files."""
    if action == "new":
        wording = Wording(data["title"], worded_in(data["language"], TASK_HEADING))
        return data["title"], edits.new, [data["language"], wording]
    if action == "upload":
        name, files = in_worker(learner_id(request), archive.from_zip, data["zip"])
        return name, dict, [files]
    if (folder := folder_of(data["lesson"])) is None:
        raise Http404
    return data["lesson"], edits.copied, [in_worker(learner_id(request), bundle.read_folder, folder)]
