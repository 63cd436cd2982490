"""The values on a command line."""

from collections.abc import Callable
from typing import Any

from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.manifests.json import load_json
from playground.machinery.objects import Json
from playground.programs.helm.charts.assignments import Assignments, typed_value
from playground.programs.helm.charts.values import overlay, read_values
from playground.programs.helm.command import HelmCall
from playground.programs.helm.data import with_floats
from playground.programs.helm.errors import HelmError, doing, on_file
from playground.programs.helm.repositories.sources import refuse_address


def given_values(call: HelmCall) -> Json:
    """Files come first and then the kinds of `--set`, in a fixed order, wherever they stand on the line."""
    flags = call.flags
    values: Json = {}

    def read(path: str) -> bytes:
        refuse_address(path)
        with on_file("read" if call.files.is_dir(path) else "open", path):
            return call.context.stdin.encode() if path.strip() == "-" else call.files.read(path)

    for path in flags["values"]:
        content = read(path)
        with doing(f"failed to parse {path}"):
            values = overlay(values, read_values(content, call.limits))
    for text in flags["set-json"]:
        is_whole = text.lstrip().startswith("{")
        try:
            if is_whole:
                values = overlay(values, with_floats(load_json(text, call.limits)))
            else:
                Assignments(text, values).set_json()
        except (HelmError, ManifestSyntaxError):
            raise HelmError(f"failed parsing --set-json data {'JSON: ' if is_whole else ''}{text}") from None
    converters: dict[str, Callable[[str], Any]] = {
        "set": typed_value,
        "set-string": str,
        "set-file": lambda path: read(path).decode(errors="replace"),
    }
    for name, convert in converters.items():
        with doing(f"failed parsing --{name} data"):
            for text in flags[name]:
                Assignments(text, values).set_all(convert)
    with doing("failed parsing --set-literal data"):
        for text in flags["set-literal"]:
            Assignments(text, values).set_literal()
    return values
