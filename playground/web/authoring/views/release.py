"""The last stage: checking and publishing, and trying the draft as a learner."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from playground.course.bundle import load_files
from playground.web.accounts.forms import form_view
from playground.web.authoring import benches, earlier, publishing
from playground.web.authoring.drafts import Draft, Outdated, Refusal
from playground.web.authoring.forms import RevisionForm
from playground.web.authoring.views.studio import go_to, page, require_valid, with_draft


@with_draft
@form_view
def publish(request: HttpRequest, draft: Draft) -> HttpResponse:
    """Publishing in spite of warnings checks again, so that no request can publish what was not checked."""
    published = earlier.published(draft.exercise)
    if request.method != "POST":
        return page(request, draft, "publish", published=published)
    try:
        require_valid(draft, RevisionForm(request.POST))
        report = publishing.check(draft)
        if report.lesson is None or report.problems or (report.has_doubts and "anyway" not in request.POST):
            return page(request, draft, "publish", report=report, published=published)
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
