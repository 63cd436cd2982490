"""Waiting for a condition that nothing announces. The bound is only there to end a test that has failed."""

import asyncio
import time

TRIES = 2400
INTERVAL_SECONDS = 0.05


def wait_until(condition, what):
    for _ in range(TRIES):
        if condition():
            return
        time.sleep(INTERVAL_SECONDS)
    raise AssertionError(f"gave up waiting until {what}")


async def await_until(condition, what):
    for _ in range(TRIES):
        if condition():
            return
        await asyncio.sleep(INTERVAL_SECONDS)
    raise AssertionError(f"gave up waiting until {what}")
