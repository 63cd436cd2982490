"""The ASGI application: Django's pages, and one socket for each open workspace."""

import os

import django
from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import WebsocketDenier
from channels.sessions import SessionMiddlewareStack
from django.conf import settings
from django.urls import re_path

from playground.web.services import POSTGRESQL

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "playground.web.settings")
django.setup(set_prefix=False)

# These need Django's apps, which the line above loads.
from playground.web.learn.course import current_course  # noqa: E402
from playground.web.learn.sockets.consumer import WorkspaceConsumer  # noqa: E402
from playground.web.origin import same_origin_only  # noqa: E402
from playground.web.pages import pages  # noqa: E402
from playground.web.static_files import serving_static_files  # noqa: E402
from playground.web.teach import urls as teach_urls  # noqa: E402

# Each has a thread and a database connection of its own, and PostgreSQL allows 100 connections by default.
REQUESTS_AT_ONCE = 16 if settings.DATABASES["default"]["ENGINE"] == POSTGRESQL else 64

# Load the lessons now, so that the first page does not wait for them and a broken one is logged at once.
current_course()

http = serving_static_files(pages(REQUESTS_AT_ONCE))
_LANGUAGE = "|".join(code for code, _ in settings.LANGUAGES)
sockets = URLRouter(
    [
        re_path(
            rf"^(?P<language>{_LANGUAGE})/(?:sandbox|lessons/(?P<slug>[-\w]+))/socket/$", WorkspaceConsumer.as_asgi()
        ),
        re_path(rf"^(?P<language>{_LANGUAGE})/", URLRouter(teach_urls.sockets)),
        re_path("", WebsocketDenier.as_asgi()),
    ]
)
application = ProtocolTypeRouter({"http": http, "websocket": same_origin_only(SessionMiddlewareStack(sockets))})
