"""Who may teach. An instructor is a user with Django's `is_staff` flag."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.auth.decorators import user_passes_test
from django.contrib.auth.models import AbstractBaseUser, AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

View = TypeVar("View", bound=Callable[..., Any])


def is_instructor(user: AbstractBaseUser | AnonymousUser | None) -> bool:
    return isinstance(user, User) and user.is_staff


def make_instructor(user: User) -> None:
    user.is_staff = True
    user.save(update_fields=["is_staff"])


def user_of(request: HttpRequest) -> User:
    """For a view behind `login_required` or `instructor_required`."""
    assert isinstance(request.user, User)
    return request.user


def instructor_required(view: View) -> View:
    """Sends a visitor to the sign-in page, and refuses a learner's account."""
    return user_passes_test(_may_teach)(view)


def _may_teach(user: AbstractBaseUser | AnonymousUser) -> bool:
    if user.is_authenticated and not is_instructor(user):
        raise PermissionDenied
    return user.is_authenticated
