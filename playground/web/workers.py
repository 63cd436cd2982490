"""This server's one pool of workers."""

from functools import cache

from django.conf import settings

from playground.engine import tasks
from playground.engine.pool import Pool
from playground.limits import MIB


@cache
def shared_pool() -> Pool:
    deadline_seconds = settings.LIMITS.compute_seconds + tasks.CATCH_UP_SECONDS + 1
    return Pool(settings.WORKERS, settings.WORKER_MEMORY_MIB * MIB, deadline_seconds)
