import os
from uuid import uuid4

import pytest
from django.contrib.contenttypes.management import create_contenttypes
from django.db.models.signals import post_migrate

from playground.engine.process import collect_garbage_seldom
from tests.support.people import Visitor
from tests.support.server import Server
from tests.support.services import Postgres, Redis
from tests.support.speed import stretch_default_limits

pytest_plugins = ["tests.support.no_skips"]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Tests share it, so each has learners and names of its own."""
    running = Server(tmp_path_factory.mktemp("data")).start(PLAYGROUND_WORKERS="2")
    yield running
    running.stop()


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(scope="session")
def redis():
    with Redis() as running:
        yield running


@pytest.fixture(scope="module")
def teacher(server):
    return Visitor(server).become_instructor(f"teacher-{uuid4().hex[:8]}")


@pytest.fixture
def own_server(tmp_path):
    """For a test that restarts the server or changes its settings. Not yet started."""
    server = Server(tmp_path / "data")
    yield server
    server.stop()


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since a browser test often waits for the page to play a command."""
    return os.cpu_count() + 1


def pytest_sessionstart():
    stretch_default_limits()
    # Nothing reads these rows, which Django would make again after every test that empties the database.
    post_migrate.disconnect(create_contenttypes)
    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")


def pytest_collection_finish():
    """As the server and its workers do. The collected tests would otherwise be traversed again and again."""
    collect_garbage_seldom()


def pytest_itemcollected(item):
    """So that `-k django_db` also picks the tests that ask for the database by a fixture."""
    if {"db", "transactional_db"} & set(item.fixturenames):
        item.extra_keyword_matches.add("django_db")
