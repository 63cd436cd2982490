"""The last stage: checking and publishing, and trying the draft as a learner."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from playground.course.format.bundle import load_files
from playground.engine.studio import edits, surveys
from playground.web.accounts.forms import form_view
from playground.web.authoring import benches, earlier, publishing
from playground.web.authoring.drafts import Draft, Outdated, Refusal
from playground.web.authoring.forms import PublishForm
from playground.web.authoring.views.studio import go_to, page, require_valid, set_goals, with_draft


@with_draft
@form_view
def publish(request: HttpRequest, draft: Draft) -> HttpResponse:
    """Publishing in spite of warnings checks again, so that no request can publish what was not checked."""
    published = earlier.published(draft.exercise)
    if request.method != "POST":
        return page(request, draft, "publish", published=published)
    try:
        form = PublishForm(request.POST)
        require_valid(draft, form)
        is_mending = _answer_cheat(draft, form.cleaned_data)
        report = publishing.check(draft)
        is_overruled = form.cleaned_data["anyway"] and not is_mending
        if report.lesson is None or report.problems or (report.has_doubts and not is_overruled):
            return page(request, draft, "publish", report=report, published=published)
        if is_mending:
            messages.success(request, gettext("Saved. The check finds nothing more, so you can publish."))
        else:
            publishing.publish(draft, report.lesson)
    except Outdated:
        messages.error(request, gettext("Not published: the exercise has been changed meanwhile. Check it again."))
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return go_to(draft, "publish")


@with_draft
@require_POST
def trial(request: HttpRequest, draft: Draft) -> HttpResponse:
    slug = benches.slug_of(draft.exercise, "trial")
    try:
        benches.begin(draft, draft.work(load_files, slug, draft.files))
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return go_to(draft, "publish")
    return redirect("lesson", slug)


def _answer_cheat(draft: Draft, data: dict[str, Any]) -> bool:
    """Adds a goal against a cheat, or calls the cheat fair. Returns whether the form asked for either."""
    spec = draft.survey.spec if data["goal"] else None
    if spec and spec.task:
        choices = draft.work(surveys.goal_choices, spec, settings.LIMITS)
        set_goals(draft, [it._replace(is_ticked=it.is_kept or it.goal.id == data["goal"]) for it in choices])
    elif data["fair"]:
        draft.edit(edits.allow, data["step"] or 0, data["fair"])
    return bool(data["goal"] or data["fair"])
