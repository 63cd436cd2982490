"""The playground works where it is installed, far from the checkout."""

import re
import shutil
import subprocess
import sys
import sysconfig
from urllib.request import urlopen

import pytest

from tests.support import manual
from tests.support.paths import ROOT
from tests.support.server import Server


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def repository(tmp_path):
    """A git repository of the files as they are now, committed or not."""
    folder = tmp_path / "repository"
    for name in ("playground", "lessons", "static", "templates"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "test", cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_playground_serves_lessons_styles_and_translations(source, repository, tmp_path):
    requirement = f"git+{repository.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", repository)
        requirement = next((tmp_path / "dist").glob("*.whl"))
    home = tmp_path / "installed"
    run(sys.executable, "-m", "venv", "--without-pip", home)
    # The dependencies are borrowed, to need no network. A path file does not bring the editable checkout along.
    next(home.glob("lib/*/site-packages")).joinpath("borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [home / "bin/python", "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(*pip, requirement, cwd=tmp_path)
    shutil.rmtree(repository)
    assert str(home) in run(home / "bin/python", "-c", "from playground import paths; print(paths.STATIC)", cwd=home)

    notices = list(home.glob("lib/*/site-packages/playground/**/NOTICE"))
    assert notices
    assert all("Apache License" in notice.with_name("LICENSE").read_text() for notice in notices)

    run(home / "bin/kube-playground", "new-lesson", "web", cwd=tmp_path)
    assert "1 lesson, 0 problems" in run(home / "bin/kube-playground", "check-lessons", "web", cwd=tmp_path)

    with Server(tmp_path / "data", home / "bin/kube-playground", is_prepared=False) as server:
        with urlopen(f"{server.url}/ja/lessons/deployment-labels/") as response:
            page = response.read().decode()
        assert "ターミナル" in page
        assert re.search(r'<h1 lang="ja">.*ラベル', page)
        assets = set(re.findall(r'"(/static/[^"]+)"', page))
        assert any(asset.endswith(".css") for asset in assets)
        for asset in assets:
            with urlopen(server.url + asset) as response:
                assert response.read()
    assert server.log == ""
    assert "no issues" in server.command("check", "--deploy", **manual.https_settings()).stdout
