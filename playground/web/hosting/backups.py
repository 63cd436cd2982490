"""Copying an SQLite database out while it is in use, and back in."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError
from django.db import connection

from playground.web.accounts.session_store import STORED_KEY_LENGTH
from playground.web.hosting.startup import in_use_file


def back_up(destination: Path) -> None:
    database = _sqlite_file(instead="pg_dump")
    if not database.exists():
        raise CommandError(f"there is no database in {settings.DATA_DIR}. Is PLAYGROUND_DATA_DIR as the server has it?")
    if destination.exists():
        raise CommandError(f"{destination} exists already. Name a new file")
    if not destination.parent.is_dir():
        raise CommandError(f"there is no folder {destination.parent}")
    with tempfile.TemporaryDirectory(dir=destination.parent) as drafts:
        copy = _copy(database, Path(drafts))
        try:
            _drop_throttles(copy)
            has_cookies = _has_clear_session_keys(copy)
        except sqlite3.Error as error:
            raise CommandError(f"cannot copy {database}: {error}") from error
        copy.replace(destination)
    print(f"Saved {destination}")
    if has_cookies:
        # The sessions stay in the backup, so that the older version can still use it.
        print("An older version wrote this database, so whoever reads the backup can use its sessions.")


def restore(backup: Path) -> None:
    database = _sqlite_file(instead="pg_restore")
    if not backup.is_file():
        raise CommandError(f"there is no file {backup}")
    if not locks.lock(in_use_file(), locks.LOCK_EX | locks.LOCK_NB):
        raise CommandError(f"a server is using {settings.DATA_DIR}. Stop it first")
    with tempfile.TemporaryDirectory(dir=database.parent) as drafts:
        copy = _copy(backup, Path(drafts))
        # Move the write-ahead log too, or SQLite would replay it onto the backup.
        if replaced := list(database.parent.glob(f"{database.name}*")):
            aside = Path(tempfile.mkdtemp(prefix="replaced-", dir=database.parent))
            for path in replaced:
                path.replace(aside / path.name)
            print(f"Moved the database that was there to {aside}")
        copy.replace(database)
    print(f"Restored {backup}")


def _sqlite_file(*, instead: str) -> Path:
    if connection.vendor != "sqlite":
        raise CommandError(f"this command is for SQLite. With DATABASE_URL, use PostgreSQL's {instead}")
    return Path(connection.settings_dict["NAME"])


def _copy(source: Path, folder: Path) -> Path:
    """A compact copy as of one moment. It reads every row, and so also finds damage."""
    copy = folder / "copy"
    copy.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(source)) as database:
            if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'learn_attempt'").fetchall():
                raise CommandError(f"{source} is not a database of kube-playground")
            database.execute("VACUUM INTO ?", [str(copy)])
    except sqlite3.Error as error:
        raise CommandError(f"cannot copy {source}: {error}") from error
    return copy


def _drop_throttles(copy: Path) -> None:
    """Deletes the throttles' counts. Their keys are fast hashes of typed user names, which are sometimes passwords."""
    with closing(sqlite3.connect(copy)) as database, database:
        database.execute("PRAGMA secure_delete = ON")
        database.execute("DELETE FROM accounts_tally")


def _has_clear_session_keys(copy: Path) -> bool:
    with closing(sqlite3.connect(copy)) as database:
        clear = "SELECT 1 FROM django_session WHERE length(session_key) != ? LIMIT 1"
        return bool(database.execute(clear, [STORED_KEY_LENGTH]).fetchall())
