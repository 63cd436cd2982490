"""Switching a browser's session to another learner."""

from django.contrib import auth
from django.http import HttpRequest

from playground.web.learn.identity import SESSION_KEY, learner_id
from playground.web.learn.models import Learner
from playground.web.learn.service.subscriptions import reconnect


def enter(request: HttpRequest, learner: Learner) -> None:
    """Become the learner, under a new session key."""
    earlier = learner_id(request)
    auth.logout(request)
    if learner.user:
        auth.login(request, learner.user)
    else:
        request.session[SESSION_KEY] = str(learner.id)
    reconnect(*{earlier, learner.id})


def leave(request: HttpRequest) -> None:
    """Become a new visitor."""
    earlier = learner_id(request)
    auth.logout(request)
    reconnect(earlier)
