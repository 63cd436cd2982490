"""The examples of docs/authoring.md, and lesson folders on a real server."""

import os
import re
import subprocess
from urllib.error import HTTPError
from urllib.request import urlopen

from playground import paths
from tests.support.server import PROGRAM, Server
from tests.support.waiting import wait_until

GUIDE = (paths.PACKAGE.parent / "docs" / "authoring.md").read_text(encoding="utf-8")
SECTION = GUIDE.partition("\n## In files\n")[2].partition("\n## ")[0]
START, PASSED, COMMAND, NOTE, GOAL, PROBLEM, LABEL, SERVE, MODELINE = re.findall(
    r"```\w+\n(.*?)```", SECTION, re.DOTALL
)
MARKUP = '<script>alert(1)</script><img src=x onerror=alert(1)>"'


def shell(script, folder):
    if not (folder / ".venv").exists():
        (folder / ".venv").symlink_to(PROGRAM.parents[1])
    environment = os.environ | {"PATH": os.defpath}
    done = subprocess.run(["sh", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True)
    return done.returncode, done.stdout


def page(server, path):
    try:
        with urlopen(server.url + path) as response:
            return response.read().decode()
    except HTTPError as error:
        with error:
            return error.code


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_the_guide_takes_a_lesson_from_the_example_to_a_new_goal(tmp_path):
    check = START.splitlines()[1]
    spec, text = (tmp_path / "my-lessons/web-server" / name for name in ("lesson.yaml", "en.md"))
    status, output = shell(START, tmp_path)
    assert (status, output.endswith(PASSED)) == (0, True)
    assert spec.read_text().startswith(MODELINE)

    spec.write_text(spec.read_text() + COMMAND)
    status, output = shell(check, tmp_path)
    assert status == 0
    assert NOTE in output

    edit(spec, "    # The check plays", f"{GOAL}    # The check plays")
    status, output = shell(check, tmp_path)
    assert status == 1
    assert PROBLEM in output

    text.write_text(text.read_text() + LABEL)
    status, output = shell(check, tmp_path)
    assert (status, "even without" in output) == (0, False)


def test_a_served_folder_reloads_and_outlives_its_mistakes(tmp_path):
    assert shell(START.splitlines()[0], tmp_path)[0] == 0
    folder, address = tmp_path / "my-lessons/web-server", "/en/lessons/web-server/"
    name, value = re.fullmatch(r"(\w+)=(\S+) .venv/bin/kube-playground\n", SERVE).groups()
    server = Server(tmp_path).start(**{name: value})
    try:
        assert "More lessons" in page(server, "/en/")
        assert '<h1 lang="en">Replace a web server</h1>' in page(server, address)

        edit(folder / "lesson.yaml", "minutes", "minute")
        problem = f'{folder}/lesson.yaml:5: Unknown field "minute". Did you mean "minutes"?'
        wait_until(lambda: problem in server.log, "the mistake is logged")
        assert "Replace a web server" in page(server, address)

        # Only in Japanese, with markup wherever an author can write.
        for words in ("Replace a web server", "retire the old one", "Start the new server", "is running", "today"):
            edit(folder / "en.md", words, f"演習{MARKUP}")
        edit(folder / "lesson.yaml", "deployment/", f"{MARKUP.replace(' ', '/')}")
        edit(folder / "lesson.yaml", "nginx:1.27", MARKUP)
        edit(folder / "lesson.yaml", "apply -f web.yaml", f"apply -f '{MARKUP}'")
        edit(folder / "lesson.yaml", "minute", "minutes")
        (folder / "en.md").rename(folder / "ja.md")
        wait_until(lambda: '<h1 lang="ja">演習&lt;script&gt;' in page(server, address), "the new text is served")
        for html in (page(server, address), page(server, "/ru/")):
            assert "演習&lt;script&gt;" in html
            assert not re.search(r"<script>alert|<img[ /]src=x", html)

        folder.rename(folder.with_name("renamed"))
        wait_until(lambda: "/lessons/renamed/" in page(server, "/en/"), "the new name is listed")
        assert page(server, address) == 404
    finally:
        server.stop()
    assert "Traceback" not in server.log
