from django.urls import path
from django.views.generic import RedirectView

urlpatterns = [
    path(f"{name}/", RedirectView.as_view(pattern_name="course"), name=name)
    for name in ("sign-in", "sign-up", "account", "invitations")
]
