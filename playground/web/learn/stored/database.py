"""Reaching the database from the event loop, and what to log and say when that fails."""

import logging
import sqlite3
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from asgiref.sync import sync_to_async
from django.db import Error, InterfaceError, OperationalError, ProgrammingError, connection
from django.utils.translation import gettext

from playground.rates import Allowance

logger = logging.getLogger(__name__)

T = TypeVar("T")
OUTAGES = (InterfaceError, OperationalError)
"""What `in_database` raises if trying again later may help. Elsewhere, ask `is_outage`."""
POSTGRESQL_DISK_FULL = "53100"
POSTGRESQL_STATEMENT_TOO_LARGE = "54"
SQLITE_OUTAGES = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_NOMEM,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
)

_log_lines = Allowance(1, 60)
_logging = threading.Lock()


async def in_database(function: Callable[..., T], *arguments: Any, **options: Any) -> T:
    """Unlike Channels' own, this does not test the connection each time, but drops it once it has failed."""
    return await _call(function, arguments, options)  # type: ignore[no-any-return]


@sync_to_async
def _call(function: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    try:
        return function(*arguments, **options)
    except Error as error:
        log_error(error)
        if is_outage(error):
            connection.close()
        elif isinstance(error, OUTAGES):
            raise ProgrammingError(*error.args) from error
        raise


def is_outage(error: Exception) -> bool:
    """The exception's class is not enough: SQLite also calls a statement that it cannot parse an `OperationalError`."""
    if isinstance(error.__cause__, sqlite3.Error):
        return _sqlite_code(error) in SQLITE_OUTAGES
    return isinstance(error, OUTAGES) and not _sqlstate(error).startswith(POSTGRESQL_STATEMENT_TOO_LARGE)


def log_error(error: Exception) -> None:
    """The same error once a minute at most, since every open page meets it again and again."""
    text = " ".join(str(error).split())
    with _logging:
        if _log_lines.seconds_to_wait(text):
            return
        _log_lines.spend(text)
    if is_outage(error):
        logger.warning("The database cannot be used for now: %s", text)
    else:
        logger.error("A database statement failed: %s", text, exc_info=error)


def explain_outage(error: Exception) -> str:
    if _sqlite_code(error) == sqlite3.SQLITE_FULL or _sqlstate(error) == POSTGRESQL_DISK_FULL:
        return gettext("The server's disk is full. Your work so far is safe, and goes on once there is room.")
    if _sqlite_code(error) == sqlite3.SQLITE_IOERR:
        return gettext("The server cannot write to its disk, which may be full. Your work so far is safe.")
    return gettext("The server cannot reach its database. Your work so far is safe, and goes on once it is back.")


def _sqlite_code(error: Exception) -> int:
    return getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF


def _sqlstate(error: Exception) -> str:
    return getattr(error.__cause__, "sqlstate", None) or ""
