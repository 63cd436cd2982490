"""Builds an attempt's sandbox: for a new attempt, or again for a Reset."""

from uuid import UUID, uuid4

from django.conf import settings

from playground.engine import tasks
from playground.web import workers
from playground.web.learn.access import Offer
from playground.web.learn.models import Attempt, Purpose, wall_clock_ms
from playground.web.learn.stored import storage
from playground.web.learn.stored.database import in_database
from playground.web.learn.stored.lessons import for_worker


async def start(
    learner_id: UUID, offer: Offer, *, number: int = 1, afresh: bool = False, reset_id: str = ""
) -> Attempt:
    """If the learner has an attempt of that number already, it is kept, unless `afresh`."""
    # A capture rebuilds a bench from its seed, and must get the same generated names.
    stamp, is_shared = uuid4(), offer.purpose != Purpose.BENCH
    parts, clock_ms = await workers.shared_pool().call(
        learner_id, tasks.start, for_worker(offer.lesson), stamp, wall_clock_ms(), settings.LIMITS, is_shared
    )
    new = Attempt(learner_id=learner_id, purpose=offer.purpose, slug=offer.slug, number=number, start_ms=0, clock_ms=0)
    return await in_database(storage.begin, new, offer.lesson, stamp, parts, clock_ms, afresh=afresh, reset_id=reset_id)
