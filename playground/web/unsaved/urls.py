from django.urls import include, path

from playground.web.unsaved import views

of_one_sandbox = [path("", views.listing), path("<slug:key>/", views.one_text)]
urlpatterns = [
    path("sandbox/unsaved/", include(of_one_sandbox)),
    path("lessons/<slug:slug>/unsaved/", include(of_one_sandbox)),
]
