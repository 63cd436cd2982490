"""`make run` on a machine that lacks something, and the commands that the docs give for afterwards."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from playground import cli
from tests.support.paths import ROOT

# It is this Python, but for a pip that only notes its calls, so that no network is needed.
PYTHON = """#!/bin/sh
case "$*" in
  *"-m venv"*) {python} "$@" --without-pip && cp pip.py .venv/lib/*/site-packages ;;
  *) exec {python} "$@" ;;
esac
"""
PIP = "if __name__ == '__main__': print('installed', file=open('calls', 'a'))"
OLD_PYTHON = '#!/bin/sh\n[ "$1" = --version ] && echo Python 3.9.18'
NO_VENV = '#!/bin/sh\ncase "$*" in *ensurepip*|*"-m venv"*) mkdir -p .venv/bin; exit 1 ;; esac\nexec {python} "$@"'


@pytest.fixture
def clone(tmp_path):
    if not shutil.which("make"):
        pytest.skip("this test needs make")
    folder = tmp_path / "a clone"
    (folder / "tools").mkdir(parents=True)
    for name in ("Makefile", "pyproject.toml", "constraints.txt", "tools/venv.sh"):
        shutil.copy(ROOT / name, folder / name)
    (folder / "pip.py").write_text(PIP)
    return folder


def program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text.format(python=shlex.quote(sys.executable)))
    path.chmod(0o755)


def make(folder, *arguments):
    environment = {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(["make", "install", *arguments], cwd=folder, env=environment, capture_output=True, text=True)


def installs(folder):
    """How many there have been, after a `make` with a Python that works."""
    program(folder / "bin/python3", PYTHON)
    done = make(folder)
    assert done.returncode == 0, done.stderr
    return (folder / "calls").read_text().count("installed")


@pytest.mark.parametrize(
    ("python", "words"),
    [
        (None, "needs Python 3.11 or later, but python-here is missing"),
        (OLD_PYTHON, "needs Python 3.11 or later, but python-here is Python 3.9.18"),
        (NO_VENV, f"sudo apt install python3.{sys.version_info.minor}-venv"),
    ],
    ids=["no Python", "an old Python", "no python3-venv"],
)
def test_make_says_what_is_missing_and_works_once_it_is_there(clone, python, words):
    if python:
        program(clone / "bin/python-here", python)
    refused = make(clone, "PYTHON=python-here")
    assert (refused.returncode, words in refused.stderr) == (2, True)
    assert installs(clone) == 1


@pytest.mark.parametrize("python", [OLD_PYTHON, '#!/bin/sh\nexec {python} -IS "$@"'], ids=["old", "without pip"])
def test_a_half_made_venv_is_replaced(clone, python):
    program(clone / ".venv/bin/python", python)
    assert installs(clone) == 1


def test_a_working_venv_is_kept_until_its_python_goes_or_its_folder_moves(clone):
    assert [installs(clone), installs(clone)] == [1, 1]
    (clone / ".venv/bin/python").unlink()
    assert installs(clone) == 2
    assert installs(clone.rename(clone.with_name("moved"))) == 3


def test_a_newer_python_is_found_beside_an_old_python3(clone):
    program(clone / "bin/python3", OLD_PYTHON)
    program(clone / "bin/python3.13", PYTHON)
    assert make(clone).returncode == 0


def documented_commands():
    """Each line of a shell block, and each command with arguments in the text."""
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "tests/conformance/README.md"]:
        text = page.read_text(encoding="utf-8")
        lines = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).splitlines()
        for line in [*lines, *re.findall(r"(?<!# )`([^`\n]+ [^`\n]+)`", text)]:
            if command := re.match(r"(?:\w+=\S+ )*((?:\.venv/bin/)?(?:kube-playground|pip|python3?|make)\b.*)", line):
                yield page.name, command[1]


def test_every_command_in_the_docs_is_found_after_make_run_and_takes_its_arguments():
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    commands = list(documented_commands())
    assert len(commands) > 30
    for page, line in commands:
        name, *arguments = shlex.split(line, comments=True)
        if name == "make":
            assert arguments[0] in targets, (page, line)
        elif line != "pip install .":  # Which the docs give as the way without make.
            assert name.startswith(".venv/bin/"), (page, line)
        if name.endswith("kube-playground") and arguments and "[" not in line:
            cli._parser().parse_args(arguments)
