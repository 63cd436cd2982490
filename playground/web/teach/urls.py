from django.urls import URLPattern, path
from django.views.generic import RedirectView

urlpatterns = [
    path("teach/", RedirectView.as_view(pattern_name="course"), name="teach"),
    path("classes/", RedirectView.as_view(pattern_name="course"), name="classes"),
]
sockets: list[URLPattern] = []
