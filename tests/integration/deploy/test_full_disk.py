import errno
import json
import os
import resource
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from tests.support.sockets import new_session, read_until, run, socket


@contextmanager
def filled(folder):
    assert folder.is_mount()
    with (folder / "ballast").open("wb", buffering=0) as ballast, pytest.raises(OSError, match=f"{errno.ENOSPC}"):  # noqa: PT012
        while True:
            ballast.write(bytes(4096))
    yield
    (folder / "ballast").unlink()


@contextmanager
def kept_from_growing(server, folder):
    before = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    size = (folder / "playground.sqlite3-wal").stat().st_size
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, before[1]))
    yield
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, before)


@pytest.fixture
def disk(tmp_path):
    """A folder: a small file system of its own, where mounting is allowed."""
    folder = tmp_path / "disk"
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder], capture_output=True)
    yield folder
    if folder.is_mount():
        subprocess.run(["umount", folder], check=True)


def test_a_full_disk_is_named_and_work_goes_on_once_there_is_room(disk, own_server):
    server = own_server.start(PLAYGROUND_DATA_DIR=str(disk))
    cookie = new_session(server)
    message = "disk is full" if disk.is_mount() else "disk, which may be full"
    with socket(server, cookie) as opened:
        run(opened, "echo before >> log")
        with filled(disk) if disk.is_mount() else kept_from_growing(server, disk):
            # More than whatever room is left inside SQLite's log.
            text = f"echo during >> log; echo shown-$((6 * 7)) # {os.urandom(200_000).hex()}"
            opened.send(json.dumps({"type": "line", "id": "waiting", "text": text}))
            assert "shown-42" not in read_until(opened, message)
            with pytest.raises(HTTPError, match="503") as refused:  # noqa: PT012
                for _ in range(200):
                    urlopen(f"{server.url}/en/").close()
            with refused.value as page:
                assert message in page.read().decode()
        read_until(opened, "shown-42")
        assert "log: before during." in run(opened, "echo log: $(cat log).")
    new_session(server)
    server.stop()
    with closing(sqlite3.connect(disk / "playground.sqlite3")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    with socket(server.start(PLAYGROUND_DATA_DIR=str(disk)), cookie) as opened:
        assert "log: before during." in opened.first
