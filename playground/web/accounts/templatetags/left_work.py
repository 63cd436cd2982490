from typing import Any

from django import template
from django.http import HttpRequest

from playground.web.accounts.left_work import waiting

register = template.Library()


@register.inclusion_tag("accounts/left_work_notice.html")
def left_work_notice(request: HttpRequest) -> dict[str, Any]:
    """For the pages where somebody who comes back would miss their work."""
    return {"is_waiting": not request.user.is_authenticated and bool(waiting(request))}
