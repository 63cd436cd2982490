"""What the views share."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.views.decorators.http import require_http_methods

form_view = require_http_methods(["GET", "HEAD", "POST"])


def link_for_any_language(request: HttpRequest, name: str, *arguments: str) -> str:
    """Without a language in it, a link leads each reader to their own."""
    path = reverse(name, args=arguments).removeprefix(f"/{request.LANGUAGE_CODE}")
    return request.build_absolute_uri(settings.PUBLIC_URL + path)


def is_on_this_computer(link: str) -> bool:
    return urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")
