"""The health check, and pages for when the server cannot do what was asked. They need no database."""

import sys

from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext
from django.views import defaults

from playground.web.learn.database import OUTAGES, explain_outage


def healthz(request: HttpRequest) -> HttpResponse:
    try:
        connection.cursor().close()  # Asking for one tests the connection that was kept.
    except OUTAGES:
        return HttpResponse("no database\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


def trouble_page(title: str, text: str, *, status: int) -> HttpResponse:
    context = {"title": title, "text": text}
    return HttpResponse(render_to_string("trouble.html", context), status=status)


def server_error(request: HttpRequest) -> HttpResponse:
    return _storage_page(sys.exception()) or defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django takes a session that cannot be saved for the visitor's fault."""
    return _storage_page(exception) or defaults.bad_request(request, exception)


def _storage_page(error: BaseException | None) -> HttpResponse | None:
    while error and not isinstance(error, OUTAGES):
        error = error.__context__
    if not isinstance(error, OUTAGES):
        return None
    response = trouble_page(gettext("Please try again later"), explain_outage(error), status=503)
    response["Retry-After"] = "5"
    return response
