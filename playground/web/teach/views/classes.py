"""An instructor's classes."""

from collections import Counter
from urllib.parse import urlsplit

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from playground.web.accounts.forms import form_view, posted
from playground.web.accounts.links import for_any_language
from playground.web.accounts.roles import instructor_required, user_of
from playground.web.teach import codes, owned, roster
from playground.web.teach.assignments import assigned_lesson, title_of
from playground.web.teach.export import results_csv
from playground.web.teach.forms import ClassForm, zone_named
from playground.web.teach.models import Classroom
from playground.web.teach.results import results_of

THIS_COMPUTER = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


@form_view
@never_cache
@instructor_required
def home(request: HttpRequest) -> HttpResponse:
    form = ClassForm(posted(request))
    if form.is_valid():
        return redirect("class", user_of(request).classrooms.create(**form.cleaned_data).id)
    classrooms = user_of(request).classrooms.order_by("-id")
    counted = classrooms.annotate(
        learners=Count("memberships", distinct=True), assigned=Count("assignments", distinct=True)
    )
    return render(request, "teach/home.html", {"form": form, "classrooms": counted})


@require_safe
@never_cache
@instructor_required
def overview(request: HttpRequest, class_id: int) -> HttpResponse:
    classroom = owned.classroom(user_of(request), class_id)
    members, assignments = roster.members_of(classroom.id), list(classroom.assignments.all())
    done = [it for it in results_of(members, assignments) if it.completed_at]
    by_assignment, by_member = Counter(it.assignment for it in done), Counter(it.member for it in done)
    join_link = for_any_language(request, "join", classroom.spelled_code)
    context = {
        "classroom": classroom,
        "join_link": join_link,
        "is_on_this_computer": urlsplit(join_link).hostname in THIS_COMPUTER,
        "assignments": [(it, title_of(it), by_assignment[it], assigned_lesson(it) is None) for it in assignments],
        "members": [(it, by_member[it]) for it in members],
    }
    return render(request, "teach/class.html", context)


@require_safe
@never_cache
@instructor_required
def projector(request: HttpRequest, class_id: int) -> HttpResponse:
    classroom = owned.classroom(user_of(request), class_id)
    host = urlsplit(for_any_language(request, "join", classroom.code)).netloc
    return render(request, "teach/projector.html", {"classroom": classroom, "host": host})


@require_POST
@instructor_required
def change_code(request: HttpRequest, class_id: int) -> HttpResponse:
    classroom = owned.classroom(user_of(request), class_id)
    change, row = request.POST.get("change"), Classroom.objects.filter(id=classroom.id)
    if change in ("open", "close"):
        row.update(is_open=change == "open")
    elif change == "renew":
        row.update(code=codes.new_code())
        messages.success(request, gettext("The old code and link no longer work. Those who have joined stay."))
    return redirect("class", classroom.id)


@form_view
@instructor_required
def rename(request: HttpRequest, class_id: int) -> HttpResponse:
    classroom = owned.classroom(user_of(request), class_id)
    form = ClassForm(posted(request), initial={"name": classroom.name})
    if form.is_valid():
        Classroom.objects.filter(id=classroom.id).update(**form.cleaned_data)
        return redirect("class", classroom.id)
    return render(request, "teach/rename.html", {"classroom": classroom, "form": form})


@form_view
@instructor_required
def delete(request: HttpRequest, class_id: int) -> HttpResponse:
    classroom = owned.classroom(user_of(request), class_id)
    if request.method == "POST":
        classroom.delete()
        return redirect("teach")
    return render(request, "teach/delete.html", {"classroom": classroom})


@require_safe
@never_cache
@instructor_required
def export(request: HttpRequest, class_id: int) -> HttpResponse:
    classroom = owned.classroom(user_of(request), class_id)
    separator = ";" if request.GET.get("separator") == "semicolon" else ","
    content = results_csv(classroom, separator, zone_named(request.GET.get("zone", "")))
    disposition = content_disposition_header(as_attachment=True, filename=f"{classroom.name}.csv") or "attachment"
    return HttpResponse(content, content_type="text/csv; charset=utf-8", headers={"Content-Disposition": disposition})
