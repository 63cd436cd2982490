"""What a server, or a command that uses the database, does first."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import IO

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files import locks
from django.core.management import CommandError, call_command
from django.db import Error, connection, connections
from django.db.migrations.executor import MigrationExecutor

MIGRATION_LOCK = int.from_bytes(b"kubeplay")


def run_command(command: Callable[[], int | None], *, prepared: bool = True) -> int:
    """Runs a command of `kube-playground` with Django set up. Errors that the host can fix are printed as messages."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "playground.web.settings")
    try:
        django.setup()
        if prepared:
            prepare_database()
        return command() or 0
    except (CommandError, ImproperlyConfigured, OSError) as error:
        print(f"kube-playground: {error}", file=sys.stderr)
    except Error as error:
        hint = ". Is the disk full?" if "disk I/O error" in str(error) else ""
        print(f"kube-playground: cannot use the database: {error}{hint}", file=sys.stderr)
    return 1


def prepare_database() -> None:
    from playground.web.hosting.secret import agree_on_key  # Models need Django to be set up.

    locks.lock(in_use_file(), locks.LOCK_SH)
    _require_utf8()
    migrate()
    agree_on_key()
    connections.close_all()


@cache
def in_use_file() -> IO[str]:
    """Whoever uses the data folder holds a shared lock on this file until they exit."""
    file: IO[str] = (settings.DATA_DIR / "in-use.lock").open("a")
    return file


def _require_utf8() -> None:
    """Checks the database's encoding now, rather than failing when somebody first types in another script."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SHOW server_encoding")
            if (encoding := cursor.fetchone()[0]) != "UTF8":
                raise CommandError(f"the database's encoding is {encoding}. Create it with ENCODING 'UTF8'")


def migrate() -> None:
    with _one_at_a_time():
        executor = MigrationExecutor(connection)
        loader = executor.loader
        if unknown := sorted(set(loader.applied_migrations) - set(loader.disk_migrations)):
            raise CommandError(
                f"the database comes from a newer version (it has the migration {'.'.join(unknown[0])}). "
                "Upgrade, or restore an older backup"
            )
        if executor.migration_plan(loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Servers that start together would each apply the same migrations. Either lock ends with its holder."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            connection.close()
    else:
        with (settings.DATA_DIR / "migrating.lock").open("a") as file:
            locks.lock(file, locks.LOCK_EX)
            yield
