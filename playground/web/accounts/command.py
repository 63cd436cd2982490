"""`kube-playground add-instructor` and `reset-password`."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.urls import reverse

from playground.web.accounts import links, names
from playground.web.accounts.instructors import PASSWORD
from playground.web.accounts.roles import is_instructor, make_instructor
from playground.web.address import last_url
from playground.web.learn.identity import learner_of

LINK_HOURS = 24


def add_instructor(name: str, url: str) -> None:
    known = _account_named(name)
    user = known or names.create_user(names.tidy(name))
    if known is None:
        print(f"{user} is a new instructor.")
    elif is_instructor(user):
        print(f"{user} is an instructor already.")
    else:
        print(f"{user}, who signed up on {user.date_joined:%Y-%m-%d}, is now an instructor and keeps their password.")
    make_instructor(user)
    _print_link(user, url)


def reset_password(name: str, url: str) -> None:
    user = _account_named(name)
    if user is None:
        raise CommandError(f"no account has the name {name}")
    _print_link(user, url)


def _account_named(name: str) -> User | None:
    try:
        names.validate(names.tidy(name))
    except ValidationError as error:
        raise CommandError(f"cannot use that name. {error.messages[0]}") from None
    return names.find_user(name)


def _print_link(user: User, url: str) -> None:
    token = links.issue(PASSWORD, timedelta(hours=LINK_HOURS), learner=learner_of(user))
    print(f"This link sets the password of {user}. It works once, within {LINK_HOURS} hours:\n")
    url = url or settings.PUBLIC_URL or last_url(settings.DATA_DIR)
    print(f"  {url.rstrip('/')}{reverse('set-password', args=[token])}")
