"""User names: in any script, and the same name whatever its case or width."""

import unicodedata

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext

from playground.web.accounts.models import Account

MAX_LENGTH = 60
# Persian and the scripts of India spell with these two.
JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
PUNCTUATION = " .@+-_'’·・" + JOINERS


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split())


def folded(name: str) -> str:
    return tidy(name.casefold()).translate(dict.fromkeys(map(ord, JOINERS)))


def validate(name: str) -> None:
    """Django's own rule refuses combining marks, and with them most names in Hindi or Thai."""
    if len(name) > MAX_LENGTH:
        raise ValidationError(gettext("A name may have up to %(limit)s characters.") % {"limit": MAX_LENGTH})
    allowed = all(character in PUNCTUATION or unicodedata.category(character)[0] in "LMN" for character in name)
    if not allowed or not any(map(str.isalnum, name)):
        raise ValidationError(gettext("Use letters or digits of any script. Spaces and . @ + - _ may go with them."))


def find_user(name: str) -> User | None:
    return User.objects.filter(account__folded_name=folded(name)).first()


def create_user(name: str, password_hash: str = "") -> User:
    """The hash is made beforehand, so that no transaction waits for it. Without one, no password fits."""
    try:
        with transaction.atomic():
            user = User.objects.create(username=name, password=password_hash or make_password(None))
            Account.objects.create(user=user, folded_name=folded(name))
    except IntegrityError:
        raise taken() from None
    return user


def taken() -> ValidationError:
    return ValidationError(gettext("That name is taken. If it is yours, sign in."))
