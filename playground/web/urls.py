from django.conf.urls.i18n import i18n_patterns
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from django.views.decorators.http import require_safe

from playground.course.format.schema import SCHEMAS, schema_text
from playground.web import trouble
from playground.web.learn import views

handler400 = trouble.bad_request
handler500 = trouble.server_error


@require_safe
def schema(request: HttpRequest, name: str) -> HttpResponse:
    return HttpResponse(schema_text(name), content_type="application/schema+json")


urlpatterns = [
    path("healthz", trouble.healthz),
    *(path(f"schema/{name}.json", schema, {"name": name}) for name in SCHEMAS),
    *i18n_patterns(
        path("", views.course, name="course"),
        path("sandbox/", views.workspace, name="sandbox"),
        path("sandbox/file/", views.download),
        path("lessons/<slug:slug>/", views.workspace, name="lesson"),
        path("lessons/<slug:slug>/file/", views.download),
        path("", include("playground.web.unsaved.urls")),
        path("", include("playground.web.accounts.urls")),
        path("", include("playground.web.authoring.urls")),
        path("", include("playground.web.teach.urls")),
    ),
]
