"""Assigning, and the pages that follow an assignment live."""

from django.db import transaction
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from playground.web.accounts.forms import form_view, posted
from playground.web.accounts.roles import instructor_required, user_of
from playground.web.teach import owned
from playground.web.teach.assignments import title_of
from playground.web.teach.board import GROUPS_SHOWN
from playground.web.teach.forms import AssignForm, TermsForm


@form_view
@never_cache
@instructor_required
def assign(request: HttpRequest, class_id: int) -> HttpResponse:
    classroom = owned.classroom(user_of(request), class_id)
    form = AssignForm(classroom, posted(request))
    if form.is_valid():
        terms = dict(form.cleaned_data)
        with transaction.atomic():
            for slug in terms.pop("slugs"):
                classroom.assignments.get_or_create(slug=slug, defaults=terms)
        return redirect("class", classroom.id)
    return render(request, "teach/assign.html", {"classroom": classroom, "form": form})


@form_view
@never_cache
@instructor_required
def change(request: HttpRequest, assignment_id: int) -> HttpResponse:
    assignment = owned.assignment(user_of(request), assignment_id)
    form = TermsForm(posted(request), initial=model_to_dict(assignment))
    if form.is_valid():
        assignment.classroom.assignments.update_or_create(slug=assignment.slug, defaults=form.cleaned_data)
        return redirect("class", assignment.classroom_id)
    context = {"classroom": assignment.classroom, "assignment": assignment, "title": title_of(assignment)}
    return render(request, "teach/terms.html", context | {"form": form})


@require_POST
@instructor_required
def unassign(request: HttpRequest, assignment_id: int) -> HttpResponse:
    assignment = owned.assignment(user_of(request), assignment_id)
    assignment.delete()
    return redirect("class", assignment.classroom_id)


@require_safe
@never_cache
@instructor_required
def board(request: HttpRequest, assignment_id: int) -> HttpResponse:
    assignment = owned.assignment(user_of(request), assignment_id)
    context = {
        "classroom": assignment.classroom,
        "assignment": assignment,
        "title": title_of(assignment),
        "group_places": range(GROUPS_SHOWN),
        "others": [(it, title_of(it)) for it in assignment.classroom.assignments.exclude(id=assignment.id)],
    }
    return render(request, "teach/board.html", context)


@require_safe
@never_cache
@instructor_required
def watch(request: HttpRequest, assignment_id: int, member_id: int) -> HttpResponse:
    member, assignment = owned.work(user_of(request), assignment_id, member_id)
    context = {"member": member, "assignment": assignment, "title": title_of(assignment), "read_only": True}
    return render(request, "teach/watch.html", context)
