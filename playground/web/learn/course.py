"""The current course. A thread watches the folders of `PLAYGROUND_LESSON_DIRS`, so that a page never waits for them."""

import asyncio
import logging
import threading
import time
from functools import cache
from pathlib import Path

from django.conf import settings
from django.utils import translation

from playground import paths
from playground.course.format.lesson import Course
from playground.course.format.loading import load_course
from playground.course.format.spec import LANGUAGES
from playground.course.hosted import HostedCourse, Loaded, load
from playground.course.problems import LessonError, Problem
from playground.engine.worker import Worker, WorkerError
from playground.limits import MIB

logger = logging.getLogger(__name__)
LOOK_EVERY_SECONDS = 0.5
LOADING_SECONDS = 30

_first_use = threading.Lock()


def current_course() -> Course:
    with _first_use:
        return _shelf().course


def folder_of(slug: str) -> Path | None:
    if slug not in current_course().lessons:
        return None
    return _shelf().folders.get(slug, paths.LESSONS / slug)


@cache
def _shelf() -> HostedCourse:
    shelf = HostedCourse(load_course(), settings.LESSON_DIRS, {code: _loose_title(code) for code in LANGUAGES})
    if settings.LESSON_DIRS:
        loaded = threading.Event()
        threading.Thread(target=_watch, args=[shelf, loaded], name="lesson-folders", daemon=True).start()
        loaded.wait()
    return shelf


def _loose_title(language: str) -> str:
    with translation.override(language):
        return translation.gettext("More lessons")


def _watch(shelf: HostedCourse, loaded: threading.Event) -> None:
    while True:
        try:
            for problem in shelf.refresh(_load_in_a_worker):
                logger.warning("%s", problem)
        except Exception:  # Such as no memory for a worker. The next look tries again.
            logger.exception("The folders of PLAYGROUND_LESSON_DIRS could not be read")
        loaded.set()
        time.sleep(LOOK_EVERY_SECONDS)


def _load_in_a_worker(changed: list[Path]) -> list[Loaded]:
    """In a worker of its own, so that no learner waits. Lessons seldom change, so it is not kept."""
    with Worker(settings.WORKER_MEMORY_MIB * MIB) as worker, asyncio.Runner() as runner:
        return [runner.run(_load(worker, path)) for path in changed]


async def _load(worker: Worker, path: Path) -> Loaded:
    try:
        return await worker.run(load, (path, settings.LIMITS), LOADING_SECONDS)
    except WorkerError:
        return LessonError(Problem(path, 0, "Loading it takes too much time or memory. Shorten its set-up."))
    except Exception as error:  # A fault of ours with one lesson must not keep the others from loading.
        logger.exception("%s could not be loaded", path)
        return LessonError(Problem(path, 0, f"Loading it failed with {type(error).__name__}. Please report this."))
