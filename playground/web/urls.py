from django.conf.urls.i18n import i18n_patterns
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from playground.web.learn import views

handler400 = "playground.web.trouble.bad_request"
handler500 = "playground.web.trouble.server_error"


def healthz(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return HttpResponse("ok\n", content_type="text/plain")


urlpatterns = [
    path("healthz", healthz),
    *i18n_patterns(
        path("", views.course, name="course"),
        path("sandbox/", views.workspace, name="sandbox"),
        path("sandbox/file/", views.download),
        path("lessons/<slug:slug>/", views.workspace, name="lesson"),
        path("lessons/<slug:slug>/file/", views.download),
        path("", include("playground.web.accounts.urls")),
        path("", include("playground.web.authoring.urls")),
        path("", include("playground.web.teach.urls")),
    ),
]
