"""The real control plane, where it is installed as `tests/conformance/README.md` says."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

INSTALLED_AT = Path(os.environ.get("KUBE_REFERENCE", Path.home() / ".cache/kube-reference"))
MEASURE = Path(__file__).parents[2] / "tests" / "conformance" / "reference" / "measure"


@dataclass(frozen=True)
class Timings:
    start_seconds: float
    seconds: list[float]
    statuses: list[int]


def measure(nodes: Sequence[str], commands: Sequence[str]) -> Timings | None:
    if not (INSTALLED_AT / "bin" / "kube-apiserver").exists():
        return None
    request = json.dumps({"nodes": nodes, "commands": commands})
    answer = json.loads(subprocess.check_output([sys.executable, MEASURE], input=request, text=True))
    each = answer["commands"]
    return Timings(answer["start_seconds"], [it["seconds"] for it in each], [it["status"] for it in each])
