"""The tests' settings, on a PostgreSQL of their own: `make test-postgresql`."""

import atexit

from playground.web import services
from tests.support.services import Postgres
from tests.support.settings import *  # noqa: F403

_postgres = Postgres().__enter__()
atexit.register(_postgres.__exit__)
DATABASES = {"default": services.postgresql(_postgres.url())}
