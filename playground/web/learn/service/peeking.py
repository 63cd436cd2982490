"""An instructor's view of an attempt. It works on a copy, starts no clock and saves nothing."""

from uuid import uuid4

from django.conf import settings
from django.db import transaction

from playground.engine import tasks
from playground.engine.protocol.messages import Focus
from playground.engine.terms import Terms
from playground.engine.view import View
from playground.sandbox.storage.parts import NAMES
from playground.web import workers
from playground.web.learn.models import Attempt
from playground.web.learn.service.runner import Runner
from playground.web.learn.stored import storage
from playground.web.learn.stored.database import in_database
from playground.web.learn.stored.parts import parts_at


async def peek(attempt: Attempt, focus: Focus, *, version: int | None = None, time_ms: int | None = None) -> View:
    """By default, of the present."""
    attempt, source = await in_database(_read, attempt, version or attempt.version, time_ms)
    viewpoint = Runner(attempt.id, Terms(), focus).viewpoint(attempt)
    # Under the attempt's id, so that it neither waits for the learner nor counts against their share.
    return await workers.shared_pool().call(attempt.id, tasks.peek, source, viewpoint)


def _read(attempt: Attempt, version: int, time_ms: int | None) -> tuple[Attempt, tasks.Source]:
    parts = parts_at(attempt.id, version)
    if len(parts) < len(NAMES):  # A later save has dropped that state, so the newest is shown.
        with transaction.atomic():
            attempt, time_ms = Attempt.objects.select_for_update().get(id=attempt.id), None
            parts = storage.current_parts(attempt)
    source = tasks.Source(uuid4(), attempt.now_ms if time_ms is None else time_ms, settings.LIMITS, parts)
    return attempt.with_lesson(), source
