"""All servers of one database sign with one key."""

from hashlib import sha256

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from playground import paths
from playground.web import environment
from playground.web.hosting.models import SecretKey


def agree_on_key() -> None:
    is_given = bool(environment.given_secret_key())
    digest = sha256(settings.SECRET_KEY.encode()).hexdigest()
    ours = {"digest": digest, "generated": "" if is_given else settings.SECRET_KEY}
    stored, _ = SecretKey.objects.get_or_create(id=1, defaults=ours)
    if stored.digest == digest:
        return
    if is_given or not stored.generated:
        raise ImproperlyConfigured(
            "this database is in use with another secret key. Give PLAYGROUND_SECRET_KEY the same value on every "
            "server, or set it on none. To change the key, which signs everybody out, stop all servers and run "
            f"`{paths.program()} forget-key`"
        )
    settings.SECRET_KEY = stored.generated


def forget_key() -> None:
    SecretKey.objects.all().delete()
    (settings.DATA_DIR / environment.KEY_FILE).unlink(missing_ok=True)
    print("The next server to start sets the key.")
