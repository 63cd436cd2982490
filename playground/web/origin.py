"""A browser sends our cookie with a socket that any site opens, so sockets must come from our own pages."""

from collections.abc import Awaitable, Callable
from typing import Any

from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http.request import split_domain_port, validate_host

Application = Callable[[Any, Any, Any], Awaitable[None]]


def same_origin_only(application: Application) -> Application:
    """Stricter than Channels' own validator, which admits another port, or any site once all hosts are allowed."""

    async def guarded(scope: dict[str, Any], receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        host, origin = (headers.get(name, b"").decode("latin-1") for name in (b"host", b"origin"))
        is_same_host = origin in (f"http://{host}", f"https://{host}")
        ours = (is_same_host and not settings.SECURE_SSL_REDIRECT) or origin in settings.CSRF_TRUSTED_ORIGINS
        allowed = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        await (application if ours and allowed else WebsocketDenier.as_asgi())(scope, receive, send)

    return guarded
