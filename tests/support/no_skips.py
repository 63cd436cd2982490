"""A pytest plugin. In CI a skipped test means that the machine lacks something, which must not pass unseen."""

import os

import pytest


def pytest_sessionfinish(session):
    """Under xdist, the controller's reporter has heard of every worker's tests."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter.stats.get("skipped"):
        reporter.write_line("\nA skipped test fails in CI.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
