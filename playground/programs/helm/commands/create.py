"""`helm create`."""

import posixpath
import re
from pathlib import Path

from playground.machinery.go.golang import quote
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.errors import HelmError, on_file
from playground.programs.kubectl.flags import Flag

_SCAFFOLD = Path(__file__).parents[1] / "scaffold" / "chart"
_FILES = (
    *("Chart.yaml", "values.yaml", ".helmignore", "templates/ingress.yaml", "templates/httproute.yaml"),
    *("templates/deployment.yaml", "templates/service.yaml", "templates/serviceaccount.yaml", "templates/hpa.yaml"),
    *("templates/NOTES.txt", "templates/_helpers.tpl", "templates/tests/test-connection.yaml"),
)
_NAME = "^[a-zA-Z0-9._-]+$"


def run(call: HelmCall) -> None:
    call.out(f"Creating {call.args[0]}\n")
    files, folder = call.files, call.files.absolute(call.args[0])
    parent, name = posixpath.split(folder)
    if not re.fullmatch(_NAME, name):
        raise HelmError(f"chart name must match the regular expression {quote(_NAME)}")
    if not files.exists(parent):
        raise HelmError(f"stat {parent}: no such file or directory")
    if files.exists(folder) and not files.is_dir(folder):
        raise HelmError(f"file {folder} already exists and is not a directory")
    for path in _FILES:
        if files.exists(f"{folder}/{path}"):
            call.err(f"WARNING: File {quote(f'{folder}/{path}')} already exists. Overwriting.\n")
        call.write(f"{folder}/{path}", (_SCAFFOLD / path).read_bytes().replace(b"CHARTNAME", name.encode()))
    if not files.exists(f"{folder}/charts"):
        with on_file("mkdir", f"{folder}/charts"):
            files.make_dir(f"{folder}/charts")


COMMAND = HelmCommand(
    "create",
    "Write a new chart to start from",
    run,
    "NAME",
    (Flag("starter", "Copy this chart instead.", short="p", simulated=False),),
    counts=(1, 1),
)
