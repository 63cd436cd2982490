import os
from uuid import uuid4

import pytest

from tests.support.people import Visitor
from tests.support.server import Server
from tests.support.speed import stretch_default_limits


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as running:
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


def pytest_sessionstart():
    stretch_default_limits()


def pytest_itemcollected(item):
    """So that `-k django_db` also picks the tests that ask for the database by a fixture."""
    if {"db", "transactional_db"} & set(item.fixturenames):
        item.extra_keyword_matches.add("django_db")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter.stats.get("skipped"):
        reporter.write_line("\nA skipped test fails in CI.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
