"""The course page, a workspace, and its files. An attempt is found through the session alone, never by an id."""

from pathlib import PurePosixPath
from uuid import UUID, uuid4

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import aget_object_or_404, render
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from playground.course.progress import Progress
from playground.web.learn import driver
from playground.web.learn.lesson_pane import LessonPane
from playground.web.learn.lessons import current_course, number_of, page_of, stored_lesson
from playground.web.learn.messages import Focus
from playground.web.learn.models import Attempt
from playground.web.workers import tasks

SESSION_KEY = "learner_id"


@require_safe
@never_cache
def course(request: HttpRequest) -> HttpResponse:
    language = request.LANGUAGE_CODE
    latest_first = Attempt.objects.filter(learner_id=_learner_id(request)).order_by("-updated_at")
    attempts = {attempt.slug: attempt for attempt in latest_first}
    rows = {}
    for slug, lesson in current_course().lessons.items():
        attempt = attempts.get(slug)
        begun_with = stored_lesson(attempt.lesson_version_id) if attempt and attempt.lesson_version_id else lesson
        rows[slug] = {
            "number": number_of(slug),
            "lesson": lesson,
            "page": page_of(lesson, language),
            "steps": len(begun_with.steps),
            "finished": len(attempt.finished_steps) if attempt else 0,
            "is_complete": bool(attempt and attempt.completed_at),
        }
    sections = [
        (section.titles[language], [rows[lesson.slug] for lesson in section.lessons])
        for section in current_course().sections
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
    """The sandbox itself is made when the page's socket opens, so that a crawler costs none."""
    if slug and slug not in current_course().lessons:
        raise Http404
    pane = None
    attempt = Attempt.objects.filter(learner_id=_learner_id(request), slug=slug).first()
    if attempt:
        pane = LessonPane.of_attempt(attempt, request.LANGUAGE_CODE)
    elif slug:
        lesson = current_course().lessons[slug]
        pane = LessonPane(lesson, request.LANGUAGE_CODE, lesson.steps[0].id, Progress(frozenset(), {}))
    return render(request, "learn/workspace.html", {"pane": pane, "path": request.path, "limits": settings.LIMITS})


@require_safe
@never_cache
async def download(request: HttpRequest, slug: str = "") -> HttpResponse:
    attempt = await aget_object_or_404(Attempt, learner_id=await request.session.aget(SESSION_KEY), slug=slug)
    path = request.GET.get("path", "")
    content = await driver.ask(attempt.id, Focus(), tasks.read_file, path)
    if content is None:
        raise Http404
    name = "".join(character for character in PurePosixPath(path).name if character.isprintable())
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name) or "attachment"}
    return HttpResponse(content, content_type="application/octet-stream", headers=headers)


def _learner_id(request: HttpRequest) -> UUID:
    # Writing it on each visit also renews the cookie, so a returning learner never expires.
    request.session[SESSION_KEY] = request.session.get(SESSION_KEY) or str(uuid4())
    return UUID(request.session[SESSION_KEY])
