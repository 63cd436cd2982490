"""The stages beside a terminal: the start, the solution and the goals."""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from playground.engine.studio import capture, edits, surveys
from playground.engine.studio.specs import DraftSpec
from playground.web.accounts.forms import form_view
from playground.web.authoring import benches
from playground.web.authoring.benches import BenchName
from playground.web.authoring.drafts import Draft, Outdated, Overtaxed, Refusal
from playground.web.authoring.forms import RevisionForm, ScriptForm
from playground.web.authoring.models import Occasion
from playground.web.authoring.views.studio import go_to, if_lost, page, require_valid, set_goals, with_draft
from playground.web.filters import worded

BENCH_OF: dict[str, BenchName] = {"start": "start", "solution": "solution", "goals": "solution"}


@with_draft
@form_view
def commands(request: HttpRequest, draft: Draft, stage: BenchName) -> HttpResponse:
    """The start and the solution are each captured from a bench of their own, and then mended as text."""
    spec = draft.survey.spec
    if spec is None or (stage == "solution" and not spec.task):
        return _to_files(request, draft)
    solution = spec.steps[0].solution if stage == "solution" else []
    script = "\n".join(solution if stage == "solution" else spec.cluster.setup)
    action, error, overwrite = request.POST.get("action"), "", False
    if request.method == "POST":
        form = ScriptForm(request.POST)
        try:
            require_valid(draft, form)
            _act(request, draft, spec, stage, form.cleaned_data["script"])
            return go_to(draft, stage)
        except Refusal as refusal:
            error = _with_way_out(refusal) if action == "mend" else str(refusal)
            overwrite = action == "mend" and _is_overwriting(request, refusal)
    typed = request.POST.get("script") if action == "mend" else None
    initial = {"revision": draft.exercise.revision, "overwrite": overwrite}
    form = ScriptForm(initial=initial | {"script": script if typed is None else typed})
    try:
        failure = draft.work(surveys.failure_of, spec, solution, settings.LIMITS)
    except Overtaxed as refusal:
        failure, error = None, error or str(refusal)
    context = {"form": form, "is_typed": typed is not None, "is_captured": bool(script), "failure": failure}
    return _beside_bench(request, draft, stage, spec=spec, error=error, **context)


@with_draft
@form_view
def goals(request: HttpRequest, draft: Draft) -> HttpResponse:
    spec = draft.survey.spec
    if not (spec and spec.task):
        return _to_files(request, draft)
    choices, error = draft.work(surveys.goal_choices, spec, settings.LIMITS), ""
    form = RevisionForm(initial={"revision": draft.exercise.revision})
    if request.method == "POST":
        choices = [it._replace(is_ticked=it.goal.id in request.POST.getlist("goal")) for it in choices]
        try:
            require_valid(draft, RevisionForm(request.POST))
            if not any(choice.is_ticked for choice in choices):
                raise Refusal(gettext("Tick at least one goal."))
            set_goals(draft, choices)
            return go_to(draft, "text")
        except Refusal as refusal:
            error = _with_way_out(refusal)
            form.initial["overwrite"] = _is_overwriting(request, refusal)
    wordings = draft.survey.wordings
    wording = wordings.get(request.LANGUAGE_CODE) or next(iter(wordings.values()), None)
    labels = wording.labels if wording else {}
    rows = [
        (it, (it.is_kept and labels.get(it.goal.id)) or (it.label.worded(gettext) if it.label else it.goal.id))
        for it in choices
        if not it.is_spare
    ]
    changes, standing = ([row for row in rows if row[0].is_met_at_start == wanted] for wanted in (False, True))
    return _beside_bench(request, draft, "goals", spec=spec, rows=changes, standing=standing, error=error, form=form)


@with_draft
@require_safe
def bench_file(request: HttpRequest, draft: Draft, stage: str) -> HttpResponse:
    """Serves the terminal's downloads, whose address is relative to the page."""
    if stage not in BENCH_OF:
        raise Http404
    return redirect(f"{_bench_url(draft, stage)}file/?{request.GET.urlencode()}")


def _act(request: HttpRequest, draft: Draft, spec: DraftSpec, stage: BenchName, script: str) -> None:
    action, files = request.POST.get("action"), spec.files
    if action == "reset":
        benches.prepare(draft, stage, afresh=True)
        return
    if action == "mend":
        commands = draft.work(edits.split_script, script)
    else:
        commands, files = _capture(request, draft, spec, stage)
    if stage == "solution":
        draft.edit(edits.set_solution, commands, keep=if_lost(spec.steps[0].solution, commands, Occasion.COMMANDS))
        if commands and not spec.steps[0].goals and draft.survey.spec:
            set_goals(draft, draft.work(surveys.goal_choices, draft.survey.spec, settings.LIMITS))
    elif (commands, files) != (spec.cluster.setup, spec.files):
        # What is not captured yet stays in the terminal until the author asks for the new start.
        is_spent = action != "mend" or not benches.holds_work(draft, "start")
        keep = if_lost([*spec.cluster.setup, *spec.files.items()], [*commands, *files.items()], Occasion.COMMANDS)
        draft.edit(edits.set_start, commands, files, keep=keep)
        with suppress(Refusal):  # The page says which command fails.
            benches.prepare(draft, "start", afresh=is_spent)


def _capture(request: HttpRequest, draft: Draft, spec: DraftSpec, stage: BenchName) -> tuple[list[str], dict[str, str]]:
    """A captured start is added to the old one, since its bench began with that.

    A captured solution replaces the old one.
    """
    is_start = stage == "start"
    # The text must show each starting file, and only a lesson of one task has an obvious place for it.
    may_add_files = is_start and spec.task is not None and all(draft.survey.wordings.values())
    made = draft.work(capture.capture, benches.work_on(draft, stage), is_start, may_add_files)
    for remark in made.remarks:
        messages.warning(request, worded(remark))
    if not made.commands and made.files == spec.files:
        raise Refusal(gettext("Nothing was captured. Only what changes the cluster or a file counts."))
    return [*(spec.cluster.setup if is_start else ()), *made.commands], made.files


def _beside_bench(request: HttpRequest, draft: Draft, stage: str, **context: Any) -> HttpResponse:
    bench = BENCH_OF[stage]
    with suppress(Refusal):  # The page says which command fails.
        benches.prepare(draft, bench)
    attempt = benches.find(draft, bench)
    if attempt is None:
        benches.begin(draft, capture.with_start(context["spec"].bench(benches.slug_of(draft.exercise, bench)), [], {}))
    context |= {"is_outdated": not benches.is_current(draft, bench, attempt), "limits": settings.LIMITS}
    return page(request, draft, stage, path=_bench_url(draft, stage), **context)


def _bench_url(draft: Draft, stage: str) -> str:
    return reverse("lesson", args=[benches.slug_of(draft.exercise, BENCH_OF[stage])])


def _to_files(request: HttpRequest, draft: Draft) -> HttpResponse:
    messages.info(request, gettext("The guided stages need a lesson of one task, without errors. Edit its files here."))
    return go_to(draft, "files")


def _is_overwriting(request: HttpRequest, refusal: Refusal) -> bool:
    """Whether saving the refused form again would overwrite another tab's work."""
    return isinstance(refusal, Outdated) or request.POST.get("overwrite") == "True"


def _with_way_out(refusal: Refusal) -> str:
    if isinstance(refusal, Outdated):
        return " ".join([str(refusal), gettext("Save again to overwrite that, or open the page afresh to see it.")])
    return str(refusal)
