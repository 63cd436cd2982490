"""What the pages of one exercise share: who may open them, and the row of stages."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.http import content_disposition_header
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from playground.course.format import archive
from playground.course.format.bundle import LessonFiles
from playground.course.format.spec import LANGUAGES
from playground.engine.studio import edits
from playground.engine.studio.surveys import Choice
from playground.messages import N_, Message
from playground.web.accounts.roles import instructor_required
from playground.web.authoring import earlier
from playground.web.authoring.drafts import Draft, Refusal
from playground.web.authoring.models import Exercise, Occasion
from playground.web.learn.identity import learner_id

View = Callable[..., HttpResponse]
TASK_HEADING = Message(N_("Your task"))


def with_draft(view: View) -> View:
    """Gives the view its draft, and other instructors a 404.

    A `Refusal` that the view does not catch is shown on the list of exercises.
    """

    @never_cache
    @instructor_required
    @wraps(view)
    def opened(request: HttpRequest, slug: str, **route: Any) -> HttpResponse:
        exercise = get_object_or_404(Exercise, slug=slug, owner=request.user)
        try:
            return view(request, Draft.of(exercise, learner_id(request)), **route)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect("exercises")

    return opened


def page(request: HttpRequest, draft: Draft, stage: str, template: str = "", /, **context: Any) -> HttpResponse:
    context |= {"exercise": draft.exercise, "stage": stage, "stages": stages_of(draft)}
    return render(request, f"authoring/{template or stage}.html", context)


def go_to(draft: Draft, stage: str) -> HttpResponse:
    return redirect(f"exercise-{stage}", draft.exercise.slug)


def stages_of(draft: Draft) -> list[dict[str, Any]]:
    """The stages that apply to this draft, each with whether it is done."""
    spec, exercise = draft.survey.spec, draft.exercise
    task = spec.task if spec else None
    rows: list[tuple[str, str, object]] = []
    if spec:
        rows.append(("start", gettext("Start"), spec.cluster.setup or spec.files or (task and task.solution)))
    if task:
        has_text = any(wording and wording.body for wording in draft.survey.wordings.values())
        rows += [
            ("solution", gettext("Solution"), task.solution),
            ("goals", gettext("Goals"), task.goals),
            ("text", gettext("Text"), has_text),
        ]
    else:
        rows.append(("files", gettext("Files"), False))
    rows.append(("publish", gettext("Publish"), not exercise.has_unpublished_changes))
    return [{"name": name, "route": f"exercise-{name}", "label": label, "is_done": done} for name, label, done in rows]


def require_valid(draft: Draft, form: Form) -> None:
    if not form.is_valid():
        named = (f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items())
        raise Refusal(" ".join(named))
    draft.require(form.cleaned_data["revision"])
    if form.cleaned_data["overwrite"]:
        earlier.keep(draft.exercise, draft.files, Occasion.OVERWRITING)


def zip_response(draft: Draft, files: LessonFiles) -> HttpResponse:
    name = draft.exercise.name
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=f"{name}.zip")}
    return HttpResponse(draft.work(archive.to_zip, name, files), content_type="application/zip", headers=headers)


def worded_in(language: str, message: Message) -> str:
    with translation.override(language):
        return message.worded(gettext)


def set_goals(draft: Draft, choices: list[Choice]) -> None:
    ticked = [choice for choice in choices if choice.is_ticked]
    added = [
        (it.goal, {language: worded_in(language, it.label) for language in LANGUAGES})
        for it in ticked
        if it.label and not it.is_kept
    ]
    had, kept = ([it.goal.id for it in among if it.is_kept] for among in (choices, ticked))
    draft.edit(edits.set_goals, kept, added, keep=if_lost(had, kept, Occasion.GOALS))


def if_lost(before: Sequence[object], after: Sequence[object], occasion: Occasion) -> Occasion | None:
    return occasion if any(it not in after for it in before) else None
