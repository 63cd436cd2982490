"""The rule that CI skips nothing, with the tests in another process than the one that gives the exit status."""

import subprocess
import sys

import pytest

from tests.support.paths import ROOT


@pytest.mark.parametrize(("ci", "status"), [("true", 1), ("", 0)], ids=["in CI", "elsewhere"])
def test_a_skipped_test_fails_a_parallel_run_only_in_ci(tmp_path, ci, status):
    (tmp_path / "test_it.py").write_text("import pytest\ndef test_it(): pytest.skip()")
    environment = {"CI": ci, "PYTHONPATH": ROOT, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    options = ["-p", "xdist.plugin", "-p", "tests.support.no_skips", "-n", "1", "--basetemp", tmp_path / "temp"]
    command = [sys.executable, "-m", "pytest", *options]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, "1 skipped" in done.stdout) == (status, True)
