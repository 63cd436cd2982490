"""Settings for the database and the channel layer, whose libraries are an extra and so are imported late.

No message here repeats a URL, which may hold a password.
"""

import os
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

POSTGRESQL = "django.db.backends.postgresql"
# Without these, a connection to a host that has vanished hangs for a quarter of an hour or more.
POSTGRESQL_PATIENCE = {"connect_timeout": 5, "keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 15000}
REDIS_PATIENCE: dict[str, Any] = {"socket_connect_timeout": 2, "socket_timeout": 2, "health_check_interval": 10}


def database(data_dir: Path) -> dict[str, Any]:
    url = _url("DATABASE_URL", ["postgresql", "postgres"], ["psycopg", "dj_database_url"])
    if url:
        return postgresql(url)
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": data_dir / "playground.sqlite3",
        "OPTIONS": {"init_command": "PRAGMA journal_mode=WAL", "transaction_mode": "IMMEDIATE", "timeout": 20},
    }


def postgresql(url: str) -> dict[str, Any]:
    import dj_database_url

    parsed = dj_database_url.parse(url)
    if not parsed["NAME"]:
        raise ImproperlyConfigured("DATABASE_URL names no database. It should end in /NAME")
    return {**parsed, "OPTIONS": POSTGRESQL_PATIENCE | parsed.get("OPTIONS", {})}


def channel_layer(url: str) -> dict[str, Any]:
    """Uses the pub/sub layer, which subscribes again after Redis restarts.

    The list-based layer would forget its groups.
    """
    if not url:
        return {"BACKEND": "channels.layers.InMemoryChannelLayer"}
    config = {"hosts": [{"address": url, **REDIS_PATIENCE}], "prefix": "playground"}
    return {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": config}


def check_redis(url: str) -> None:
    from redis import Redis, RedisError

    try:
        with Redis.from_url(url, **REDIS_PATIENCE) as redis:
            redis.ping()
    except (RedisError, TypeError, ValueError) as error:  # The last two come from options in the URL.
        raise ImproperlyConfigured(f"cannot use REDIS_URL: {error}") from error


def redis_url() -> str:
    return _url("REDIS_URL", ["redis", "rediss", "unix"], ["channels_redis"])


def _url(name: str, schemes: list[str], modules: list[str]) -> str:
    url = os.environ.get(name, "").strip()
    if not url:
        return ""
    if not url.startswith(tuple(f"{scheme}://" for scheme in schemes)):
        raise ImproperlyConfigured(f"{name} must start with {schemes[0]}://")
    if not _is_well_formed(url):
        raise ImproperlyConfigured(
            f"{name} is not a valid URL. Check its port, and percent-encode any of @ : / ? # [ ] % in its password"
        )
    if not all(map(find_spec, modules)):
        install = f"{shlex.quote(sys.executable)} -m pip install '.[servers]'"
        raise ImproperlyConfigured(f"{name} needs the extra `servers`. In a clone, run: {install}")
    return url


def _is_well_formed(url: str) -> bool:
    try:
        parts = urlsplit(url)
        # After a bare / ? or #, pieces of a password would pass for a host or a name, and be shown as such.
        return parts.port != 0 and "@" not in parts.path + parts.query + parts.fragment
    except ValueError:
        return False
