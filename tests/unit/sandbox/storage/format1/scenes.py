"""Each scene as version 0.1 stored it, and as today's code plays it."""

import zipfile
from functools import cache
from pathlib import Path

from playground.course.running.start import start_sandbox
from playground.sandbox.inputs import Line
from tests.unit.sandbox.storage.format1.lines import BUSY, NOW_MS, SCENES, SEED


def play(scene):
    return _typed(_busy().copy(), SCENES[scene], scene)


def stored(scene):
    """The parts that version 0.1 dumped. The archive has a part only where it differs from the idle scene's."""
    with zipfile.ZipFile(Path(__file__).with_name("scenes.zip")) as archive:
        paths = [path for folder in ("idle/", f"{scene}/") for path in archive.namelist() if path.startswith(folder)]
        return {path.partition("/")[2]: archive.read(path) for path in paths}


@cache
def _busy():
    return _typed(start_sandbox(None, seed=SEED, now_ms=NOW_MS), BUSY, "busy")


def _typed(sandbox, lines, name):
    for index, line in enumerate(lines):
        outcome = sandbox.run(sandbox.cluster.now_ms, Line(line), f"{name}-{index}")
        assert outcome.status == 0, outcome
    return sandbox
