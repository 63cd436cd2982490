"""One member of a class, as their instructor sees them."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from playground.web.accounts import links
from playground.web.accounts.forms import form_view
from playground.web.accounts.roles import instructor_required, user_of
from playground.web.teach import owned, recovery
from playground.web.teach.assignments import title_of
from playground.web.teach.results import results_of


@form_view
@never_cache
@instructor_required
def overview(request: HttpRequest, member_id: int) -> HttpResponse:
    """A POST makes a recovery link. It ends an earlier one only if it names that one, so sending it twice is safe."""
    member = owned.member(user_of(request), member_id)
    obstacle, link, status = recovery.obstacle(member), recovery.waiting_for(member), 200
    if request.method == "POST" and obstacle:
        status = 403
    elif request.method == "POST":
        if link is None or request.POST.get("replace") == str(link.pk):
            recovery.issue(request, member)
        return redirect("member", member.id)
    results = results_of([member], list(member.classroom.assignments.all()))
    context = {
        "classroom": member.classroom,
        "member": member,
        "results": [(it, title_of(it.assignment)) for it in results],
        "obstacle": obstacle,
        "link": link,
        "address": links.address(request, "recover", link) if link else "",
    }
    return render(request, "teach/member.html", context, status=status)


@form_view
@instructor_required
def remove(request: HttpRequest, member_id: int) -> HttpResponse:
    member = owned.member(user_of(request), member_id)
    if request.method == "POST":
        member.delete()
        return redirect("class", member.classroom_id)
    return render(request, "teach/remove.html", {"classroom": member.classroom, "member": member})
