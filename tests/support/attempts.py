"""Attempts that are driven through the service, with no page."""

from uuid import uuid4

from asgiref.sync import async_to_sync

from playground.engine.protocol import messages
from playground.web.learn.access import FREE_SANDBOX, Offer
from playground.web.learn.models import Purpose
from playground.web.learn.service import starting
from playground.web.learn.service.attempts import AttemptService


def offer_of(lesson):
    return Offer(Purpose.LESSON, lesson) if lesson else FREE_SANDBOX


def message(type, **fields):
    return messages.MESSAGE.validate_python({"type": type, **fields})


def begin(lesson=None, learner_id=None, **options):
    return async_to_sync(starting.start)(learner_id or uuid4(), offer_of(lesson), **options)


def service_of(attempt):
    return AttemptService(attempt, offer_of(attempt.lesson))


def apply(attempt, type, **fields):
    return async_to_sync(service_of(attempt).apply)(message(type, **fields))


def run(attempt, text, **fields):
    return apply(attempt, "line", text=text, **fields).command
