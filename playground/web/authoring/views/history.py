"""An exercise's earlier drafts and its published files, and going back to one of them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from playground.engine.studio import edits
from playground.web.accounts.forms import form_view
from playground.web.authoring import earlier, publishing
from playground.web.authoring.drafts import Draft, Refusal
from playground.web.authoring.forms import RevisionForm
from playground.web.authoring.models import Occasion
from playground.web.authoring.views.studio import go_to, page, require_valid, with_draft, zip_response


@with_draft
@require_safe
def earlier_drafts(request: HttpRequest, draft: Draft) -> HttpResponse:
    return page(request, draft, "earlier", drafts=draft.exercise.earlier.all(), most=earlier.MOST_EARLIER)


@with_draft
@form_view
def earlier_draft(request: HttpRequest, draft: Draft, number: int) -> HttpResponse:
    """GET downloads it, and POST makes it the draft."""
    kept = get_object_or_404(draft.exercise.earlier, id=number)
    files = earlier.files_of(kept)
    if request.method != "POST":
        return zip_response(draft, files)
    try:
        require_valid(draft, RevisionForm(request.POST))
        draft.edit(edits.replace_all, files, keep=Occasion.RESTORING)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return go_to(draft, "earlier")
    publishing.note_if_published(draft)
    messages.success(request, gettext("The draft now holds those files. What it held is under “Earlier drafts”."))
    return redirect("exercise", draft.exercise.slug)
