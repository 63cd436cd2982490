"""A learner's side: joining, their assignments, leaving, and getting back in."""

from uuid import uuid4

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from playground.web.accounts import devices, left_work, links, sessions, work
from playground.web.accounts.forms import NewPasswordForm, form_view, posted
from playground.web.accounts.hashing import in_turn
from playground.web.accounts.throttle import Throttle, Throttled, address_of
from playground.web.learn.identity import learner_id
from playground.web.learn.service.subscriptions import reconnect
from playground.web.teach import codes, recovery, roster
from playground.web.teach.assignments import assigned_lesson, title_of
from playground.web.teach.forms import CodeForm, JoinForm
from playground.web.teach.models import Classroom, Membership, Origin
from playground.web.teach.results import results_of

# Only wrong codes count, so a whole school can join from one address.
GUESSES = Throttle("join", tries=100)


@form_view
@never_cache
def classes(request: HttpRequest) -> HttpResponse:
    form = CodeForm(posted(request))
    if form.is_valid() and (classroom := _class_with_code(request, form)):
        return redirect("join", classroom.spelled_code)
    return _classes_page(request, form, status=200)


@form_view
@never_cache
def join(request: HttpRequest, code: str) -> HttpResponse:
    code_form = CodeForm({"code": code})
    if not (code_form.is_valid() and (classroom := _class_with_code(request, code_form))):
        return _classes_page(request, code_form, status=404)
    learner, visitor = learner_id(request), left_work.anonymous_worker(request)
    if "as_somebody_else" in request.POST:
        sessions.leave(request)
        return left_work.keep(request, redirect("join", classroom.spelled_code), visitor)
    place = classroom.memberships.filter(learner_id=learner).first()
    form = JoinForm(posted(request), has_work=visitor is not None)
    if place is None and form.is_valid():
        is_somebody_new = form.cleaned_data.get("work") == "leave"
        joining = uuid4() if is_somebody_new else learner
        try:
            member = roster.join(classroom, joining, form.cleaned_data["name"])
        except roster.ClassIsFull:
            form.add_error(None, gettext("This class is full."))
        else:
            _greet(request, member, form.cleaned_data["name"])
            if is_somebody_new:
                sessions.enter(request, member.learner)
            return left_work.keep(request, redirect("classes"), visitor if is_somebody_new else None)
    context = {
        "classroom": classroom,
        "form": form,
        "member": place,
        "found": work.listed(visitor) if visitor else [],
        "is_recoverable": roster.origin_on_joining(classroom, learner) == Origin.CLASS,
    }
    return render(request, "teach/join.html", context)


@form_view
@never_cache
def leave(request: HttpRequest, class_id: int) -> HttpResponse:
    member = get_object_or_404(get_object_or_404(Classroom, id=class_id).memberships, learner_id=learner_id(request))
    if request.method == "POST":
        member.delete()
        return redirect("classes")
    return render(request, "teach/leave.html", {"classroom": member.classroom})


@in_turn
@form_view
@never_cache
def recover(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(recovery.PURPOSE, token)
    member = recovery.member_for(link) if link else None
    if link is None or member is None:
        return links.gone(request)
    user = member.learner.user
    form = NewPasswordForm(user, posted(request)) if user else None
    # An instructor who only tries the link would shut the learner out.
    is_issuer = request.user == member.classroom.owner
    visitor = left_work.anonymous_worker(request)
    if visitor == member.learner:
        visitor = None
    if request.method == "POST" and not is_issuer and (form is None or form.is_valid()):
        if form:
            form.save(commit=False)
        if (learner := recovery.redeem(link, member.learner)) is None:
            return links.gone(request)
        sessions.enter(request, learner)
        reconnect(member.learner_id)
        return left_work.keep(request, devices.remember(request, redirect("classes")), visitor)
    context = {"member": member, "form": form, "is_issuer": is_issuer, "found": work.listed(visitor) if visitor else []}
    return render(request, "teach/recover.html", context)


def _class_with_code(request: HttpRequest, form: CodeForm) -> Classroom | None:
    """Or else the form says why not."""
    address = address_of(request)
    try:
        GUESSES.take(address)
    except Throttled as error:
        form.add_error("code", error)
        return None
    classroom = Classroom.objects.filter(code=codes.read(form.cleaned_data["code"])).first()
    if classroom is None:
        form.add_error("code", gettext("No class has this code. Check it, or ask your instructor."))
        return None
    GUESSES.give_back(address)
    if not (classroom.is_open or classroom.memberships.filter(learner_id=learner_id(request)).exists()):
        form.add_error("code", gettext("This class is closed to new learners. Ask your instructor."))
        return None
    return classroom


def _classes_page(request: HttpRequest, form: CodeForm, status: int) -> HttpResponse:
    places = []
    for member in Membership.objects.filter(learner_id=learner_id(request)).select_related("classroom").order_by("-id"):
        results = results_of([member], [it for it in member.classroom.assignments.all() if assigned_lesson(it)])
        places.append((member, [(it, title_of(it.assignment)) for it in results]))
    status = 429 if form.has_error("code", "throttled") else status
    return render(request, "teach/classes.html", {"places": places, "form": form}, status=status)


def _greet(request: HttpRequest, member: Membership, typed_name: str) -> None:
    if member.name.startswith(f"{typed_name} ("):
        text = gettext(
            "Somebody in this class has that name already, so you are “%(name)s”. "
            "If that was you, ask your instructor for a recovery link to your earlier work."
        )
        messages.warning(request, text % {"name": member.name})
