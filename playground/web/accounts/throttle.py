"""Limits on tries, kept in the database so that they hold across servers and restarts."""

import ipaddress
import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext

from playground.web.accounts.models import Tally


class Throttled(ValidationError):
    """A form can show it like any other error."""

    def __init__(self, until: datetime) -> None:
        minutes = max(math.ceil((until - timezone.now()).total_seconds() / 60), 1)
        text = ngettext(
            "Too many tries. Try again in %(minutes)s minute.",
            "Too many tries. Try again in %(minutes)s minutes.",
            minutes,
        )
        super().__init__(text, code="throttled", params={"minutes": minutes})


@dataclass(frozen=True)
class Throttle:
    """Allows a number of tries for each key, in a window that starts with the first try."""

    name: str
    tries: int
    window: timedelta = timedelta(minutes=10)

    def take(self, key: str) -> None:
        """Count a try or raise `Throttled`. Call it before judging the try, or parallel ones would all get through."""
        now, digest = timezone.now(), self._digest(key)
        with transaction.atomic():
            tally, _ = Tally.objects.select_for_update().get_or_create(digest=digest, defaults={"expires_at": now})
            if tally.expires_at <= now:
                tally.tries, tally.expires_at = 0, now + self.window
            if tally.tries >= self.tries:
                raise Throttled(tally.expires_at)
            tally.tries += 1
            tally.save()
            transaction.on_commit(_sweep)

    def give_back(self, key: str) -> None:
        """Takes a successful try off the count."""
        Tally.objects.filter(digest=self._digest(key), tries__gt=0).update(tries=F("tries") - 1)

    def _digest(self, key: str) -> str:
        # People type passwords into the name field, and an address is personal data.
        return salted_hmac(self.name, ascii(key), algorithm="sha256").hexdigest()


def address_of(request: HttpRequest) -> str:
    """The client's address; for IPv6 its /64 network, as one machine can use all of that."""
    text: str = request.META.get("REMOTE_ADDR", "")
    try:
        address = ipaddress.IPv6Address(text)
    except ValueError:
        return text
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def _sweep() -> None:
    with transaction.atomic():
        # Waiting for a row that another request holds could deadlock.
        expired = Tally.objects.select_for_update(skip_locked=True).filter(expires_at__lte=timezone.now())
        Tally.objects.filter(pk__in=expired).delete()
