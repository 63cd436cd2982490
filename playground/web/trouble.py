"""The health check, and pages for when the server cannot do what was asked. They need no database."""

import logging
import sys

from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext
from django.views import defaults

from playground.web.learn.stored.database import OUTAGES, explain_outage, is_outage, log_error

IS_LOGGED = "playground.database_error_is_logged"

# Django would log a line or a traceback for every request of an outage.
logging.getLogger("django.request").addFilter(
    lambda record: IS_LOGGED not in getattr(getattr(record, "request", None), "META", ())
)


def healthz(request: HttpRequest) -> HttpResponse:
    try:
        connection.cursor().close()  # Opening a cursor tests the thread's connection.
    except Error as error:
        _log(request, error)
        return HttpResponse("no database\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


def trouble_page(title: str, text: str, *, status: int) -> HttpResponse:
    context = {"title": title, "text": text}
    return HttpResponse(render_to_string("trouble.html", context), status=status)


def server_error(request: HttpRequest) -> HttpResponse:
    return _storage_page(request, sys.exception()) or defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django answers 400 when a session cannot be saved, so check for a database error first."""
    return _storage_page(request, exception) or defaults.bad_request(request, exception)


def _storage_page(request: HttpRequest, cause: BaseException | None) -> HttpResponse | None:
    if not (error := _database_error(cause)):
        return None
    if not is_outage(error):
        log_error(error)
        return defaults.server_error(request)
    _log(request, error)
    response = trouble_page(gettext("Please try again later"), explain_outage(error), status=503)
    response["Retry-After"] = "5"
    return response


def _database_error(error: BaseException | None) -> Error | None:
    """The database error behind an exception.

    One without a cause is skipped: Django raises those itself, such as for a session that another request has deleted.
    """
    while error:
        if isinstance(error, OUTAGES) or (isinstance(error, Error) and error.__cause__):
            return error
        error = error.__context__
    return None


def _log(request: HttpRequest, error: Error) -> None:
    log_error(error)
    request.META[IS_LOGGED] = True
