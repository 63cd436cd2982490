"""Our own middleware."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext

from playground.web.trouble import trouble_page

Handler = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
BODY_IS_TOO_LARGE = "playground.body_is_too_large"
PROXY_NOT_TRUSTED = "This request came through a proxy at %s, which PLAYGROUND_TRUSTED_PROXIES does not list.\n"


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not (settings.DEBUG and response.status_code >= 400):  # Django's debug pages are styled inline.
            response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        return response

    return middleware


def explain_untrusted_proxy(get_response: Handler) -> Handler:
    """Refuses requests from an untrusted proxy with an explanation.

    They would otherwise be redirected to HTTPS for ever.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        is_forwarded = request.headers.get("X-Forwarded-Proto") == "https"
        if settings.SECURE_SSL_REDIRECT and is_forwarded and not request.is_secure():
            return HttpResponseBadRequest(PROXY_NOT_TRUSTED % request.META["REMOTE_ADDR"], content_type="text/plain")
        return get_response(request)

    return middleware


def read_as_utf8(get_response: Handler) -> Handler:
    """Our pages send nothing else. Django would use any charset that a request names, and some give lone surrogates."""

    def middleware(request: HttpRequest) -> HttpResponse:
        request.encoding = "utf-8"
        return get_response(request)

    return middleware


def refuse_large_bodies(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.META.get(BODY_IS_TOO_LARGE):
            text = gettext("You can send up to %(limit)s at once. Go back, and send less.")
            limit = filesizeformat(settings.MAX_REQUEST_BYTES)
            return trouble_page(gettext("That is too large"), text % {"limit": limit}, status=413)
        return get_response(request)

    return middleware
