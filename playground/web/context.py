"""What the templates need on any page."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import translate_url
from django.utils.translation import get_language_from_request

from playground.limits import MOST_TERMINALS


def site(request: HttpRequest) -> dict[str, Any]:
    language = get_language_from_request(request, check_path=True)
    theme = request.COOKIES.get("playground_theme")
    return {
        "language": language,
        "language_name": dict(settings.LANGUAGES).get(language),
        "languages": [(code, name, translate_url(request.path, code)) for code, name in settings.LANGUAGES],
        "page_name": request.resolver_match.url_name if request.resolver_match else "",
        "terminal_numbers": range(1, MOST_TERMINALS + 1),
        "theme": theme if theme in ("light", "dark") else "",
    }
