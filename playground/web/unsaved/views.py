"""A page keeps, lists and drops its unsaved texts here. The attempt is found through the session alone."""

from typing import Annotated

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from pydantic import BaseModel, Field, ValidationError

from playground.engine.protocol.once import CommandId
from playground.programs.jobs import Keys
from playground.web.learn.identity import known_learner_id, owner_key
from playground.web.learn.models import Attempt
from playground.web.unsaved.models import UnsavedText

MOST_TEXTS = 20
"""For one attempt. A further one is refused, as none may be dropped unasked."""
LONGEST_KEY = 64


class _Revision(BaseModel):
    revision: Annotated[int, Field(ge=0, lt=2**31)]


class _Text(_Revision):
    editor_id: Annotated[str, Field(pattern=r"^[\w-]*$", max_length=100)]
    path: Annotated[str, Field(max_length=4096, pattern=r"^[^\x00]+$")]
    keys: Keys
    text: str
    base: Annotated[int, Field(ge=0, lt=2**32)]
    settled_by: Annotated[list[CommandId], Field(max_length=200)]


@require_safe
@never_cache
def listing(request: HttpRequest, slug: str = "") -> HttpResponse:
    attempt = _attempt(request, slug, Attempt.objects.all())
    texts = [
        {name: getattr(it, name) for name in ("key", *_Text.model_fields) if name != "text"}
        | {"text": bytes(it.content).decode(), "time": int(it.updated_at.timestamp() * 1000)}
        for it in attempt.unsavedtext_set.filter(is_dropped=False).order_by("updated_at")
    ]
    return JsonResponse({"texts": texts, "csrf_token": get_token(request)})


@require_http_methods(["PUT", "DELETE"])
def one_text(request: HttpRequest, key: str, slug: str = "") -> HttpResponse:
    if len(key) > LONGEST_KEY:
        raise Http404
    try:
        sent = (_Text if request.method == "PUT" else _Revision).model_validate_json(request.body)
    except ValidationError:
        return HttpResponse(status=400)
    with transaction.atomic():
        attempt = _attempt(request, slug, Attempt.objects.select_for_update())
        if isinstance(sent, _Text):
            return HttpResponse(status=_keep(attempt, key, sent))
        _drop(attempt, key, sent.revision)
    return HttpResponse(status=204)


def _keep(attempt: Attempt, key: str, sent: _Text) -> int:
    texts, content = attempt.unsavedtext_set, sent.text.encode()
    if (
        len(content) > settings.LIMITS.input_bytes
        or texts.filter(is_dropped=False).exclude(key=key).count() >= MOST_TEXTS
    ):
        return 413
    if not texts.filter(key=key, revision__gte=sent.revision).exists():
        fields = sent.model_dump(exclude={"text"}) | {"content": content, "is_dropped": False}
        UnsavedText.objects.update_or_create(attempt=attempt, key=key, defaults=fields)
    return 204


def _drop(attempt: Attempt, key: str, revision: int) -> None:
    """Every tab of a browser sends its changes, so an earlier revision may still be on its way."""
    texts = attempt.unsavedtext_set
    if not texts.filter(key=key, revision__gt=revision).exists():
        emptied = {"revision": revision, "is_dropped": True, "content": b"", "path": "", "base": 0}
        UnsavedText.objects.update_or_create(attempt=attempt, key=key, defaults=emptied)
    surplus = texts.filter(is_dropped=True).order_by("-updated_at").values_list("id", flat=True)[MOST_TEXTS:]
    texts.filter(id__in=list(surplus)).delete()


def _attempt(request: HttpRequest, slug: str, attempts: QuerySet[Attempt]) -> Attempt:
    """The session's attempt. A page that was opened for another learner finds none."""
    learner_id = known_learner_id(request)
    if learner_id is None or request.GET.get("owner") != owner_key(learner_id):
        raise Http404
    if (attempt := attempts.filter(learner_id=learner_id, slug=slug).order_by("number").last()) is None:
        raise Http404
    return attempt
