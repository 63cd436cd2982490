"""Pages for instructors, and in `learners` for those who join."""

from django.views.decorators.http import require_http_methods

form_view = require_http_methods(["GET", "HEAD", "POST"])
