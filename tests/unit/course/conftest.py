import re

import pytest

from playground import paths


@pytest.fixture
def example(tmp_path):
    """Writes the example of docs/lessons.md, with replacements in its two files, and returns its folder."""
    docs = (paths.PACKAGE.parent / "docs" / "lessons.md").read_text(encoding="utf-8")
    spec, text, course = re.findall(r"```(?:yaml|markdown)\n(.*?)```", docs, re.DOTALL)

    def write(**changes):
        folder = tmp_path / "first-pod"
        folder.mkdir(exist_ok=True)
        files = {
            "spec": (folder / "lesson.yaml", spec),
            "en": (folder / "en.md", text),
            "de": (folder / "de.md", text),
            "course": (tmp_path / "course.yaml", course),
        }
        for key, (path, content) in files.items():
            old, new = changes.get(key, ("", ""))
            assert old in content
            path.write_text(content.replace(old, new, 1), encoding="utf-8")
        return folder

    return write
