"""Wrote `scenes.zip`. Run it as a script with the Python of version 0.1 (commit e27ebed), whose modules it names."""

import zipfile
from importlib import import_module
from pathlib import Path

from lines import BUSY, NOW_MS, SCENES, SEED

start, inputs = import_module(".start", "playground.course"), import_module(".inputs", "playground.sandbox")


def typed(sandbox, lines, name):
    for index, line in enumerate(lines):
        assert sandbox.run(sandbox.cluster.now_ms, inputs.Line(line), f"{name}-{index}").status == 0
    return sandbox


busy = typed(start.start_sandbox(None, seed=SEED, now_ms=NOW_MS), BUSY, "busy")
idle = busy.dump()
with zipfile.ZipFile(Path(__file__).with_name("scenes.zip"), "w") as archive:
    for scene, lines in SCENES.items():
        for name, part in typed(busy.copy(), lines, scene).dump().items():
            if scene == "idle" or part != idle[name]:
                archive.writestr(zipfile.ZipInfo(f"{scene}/{name}"), part)
