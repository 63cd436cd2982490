"""The course page, a workspace, and its files. An attempt is found through the session alone, never by an id."""

from pathlib import PurePosixPath

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from playground.course.grading.progress import Progress
from playground.engine import tasks
from playground.engine.protocol.messages import Focus
from playground.engine.terms import Terms
from playground.host.bash.joiners import JOINERS
from playground.web.learn import access
from playground.web.learn.course import current_course
from playground.web.learn.identity import known_learner_id, learner_id
from playground.web.learn.models import Attempt, Purpose
from playground.web.learn.panes.lesson_pane import LessonPane
from playground.web.learn.service.runner import Runner
from playground.web.learn.stored import storage
from playground.web.learn.stored.database import in_database
from playground.web.learn.stored.lessons import number_of, page_of


@require_safe
@never_cache
def course(request: HttpRequest) -> HttpResponse:
    language, todays = request.LANGUAGE_CODE, current_course()
    own = Attempt.objects.filter(learner_id=learner_id(request), purpose=Purpose.LESSON)
    attempts = {attempt.slug: attempt for attempt in own.order_by("number", "-updated_at")}
    rows = {}
    for slug, lesson in todays.lessons.items():
        attempt = attempts.get(slug)
        begun_with = (attempt and attempt.lesson) or lesson
        rows[slug] = {
            "number": number_of(slug),
            "lesson": lesson,
            "page": page_of(lesson, language),
            "steps": len(begun_with.steps),
            "finished": len(attempt.finished_steps) if attempt else 0,
            "is_complete": bool(attempt and attempt.completed_at),
        }
    sections = [
        (section.titles[language], [rows[lesson.slug] for lesson in section.lessons]) for section in todays.sections
    ]
    begun = [slug for slug, attempt in attempts.items() if attempt.finished_steps]
    context = {
        "sections": sections,
        "total": len(rows),
        "completed": sum(bool(row["is_complete"]) for row in rows.values()),
        "upcoming": next((slug for slug in (*begun, *rows) if slug in rows and not rows[slug]["is_complete"]), None),
        "has_begun": bool(begun),
    }
    return render(request, "learn/course.html", context)


@require_safe
@never_cache
def workspace(request: HttpRequest, slug: str = "") -> HttpResponse:
    """The sandbox itself is made when the page's socket opens, so that a crawler makes none."""
    visitor_id = learner_id(request)
    if (offer := access.offer(visitor_id, slug)) is None:
        raise Http404
    pane = None
    if attempt := storage.find(visitor_id, slug):
        pane = LessonPane.of_attempt(attempt, request.LANGUAGE_CODE, offer)
    elif lesson := offer.lesson:
        pane = LessonPane(lesson, request.LANGUAGE_CODE, lesson.steps[0].id, Progress(frozenset(), {}), offer)
    context = {"pane": pane, "attempt": attempt, "is_new": not attempt, "path": request.path, "limits": settings.LIMITS}
    return render(request, "learn/workspace.html", context)


@require_safe
@never_cache
async def download(request: HttpRequest, slug: str = "") -> HttpResponse:
    visitor_id = await in_database(known_learner_id, request)
    if visitor_id is None or (attempt := await in_database(storage.find, visitor_id, slug)) is None:
        raise Http404
    path = request.GET.get("path", "")
    content = await Runner(attempt.id, Terms(), Focus()).ask(tasks.read_file, path)
    if content is None:
        raise Http404
    name = "".join(it for it in PurePosixPath(path).name if it.isprintable() or it in JOINERS)
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name) or "attachment"}
    return HttpResponse(content, content_type="application/octet-stream", headers=headers)
