"""Reaching the database from the event loop, and what to say when it cannot be reached."""

import sqlite3
from collections.abc import Callable
from typing import Any, TypeVar

from asgiref.sync import sync_to_async
from django.db import InterfaceError, OperationalError, connection
from django.utils.translation import gettext

T = TypeVar("T")
OUTAGES = (InterfaceError, OperationalError)
POSTGRESQL_DISK_FULL = "53100"


async def in_database(function: Callable[..., T], *arguments: Any, **options: Any) -> T:
    """Unlike Channels' own, this does not test the connection each time, but drops it once it has failed."""
    return await _call(function, arguments, options)  # type: ignore[no-any-return]


@sync_to_async
def _call(function: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    try:
        return function(*arguments, **options)
    except OUTAGES:
        connection.close()
        raise


def explain_outage(error: Exception) -> str:
    sqlite_code = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF
    if sqlite_code == sqlite3.SQLITE_FULL or getattr(error.__cause__, "sqlstate", "") == POSTGRESQL_DISK_FULL:
        return gettext("The server's disk is full. Your work so far is safe, and goes on once there is room.")
    if sqlite_code == sqlite3.SQLITE_IOERR:
        return gettext("The server cannot write to its disk, which may be full. Your work so far is safe.")
    return gettext("The server cannot reach its database. Your work so far is safe, and goes on once it is back.")
