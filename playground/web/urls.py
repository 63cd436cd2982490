from django.conf.urls.i18n import i18n_patterns
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from django.views.decorators.http import require_safe

from playground.course.schema import SCHEMAS, schema_text
from playground.web.learn import views

handler400 = "playground.web.trouble.bad_request"
handler500 = "playground.web.trouble.server_error"


def healthz(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return HttpResponse("ok\n", content_type="text/plain")


@require_safe
def schema(request: HttpRequest, name: str) -> HttpResponse:
    return HttpResponse(schema_text(name), content_type="application/schema+json")


urlpatterns = [
    path("healthz", healthz),
    *(path(f"schema/{name}.json", schema, {"name": name}) for name in SCHEMAS),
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
