"""`-o custom-columns`"""

from playground.machinery.go.golang import format_value
from playground.machinery.jsonpath import JsonPath, JsonPathError, relax
from playground.machinery.objects import Json
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.printers.tabwriter import escape_terminal, format_table
from playground.programs.kubectl.printers.templates import read_template, split_format

COLUMN_FORMATS = ("custom-columns", "custom-columns-file")

_FILE_LAYOUT = "Expected format is one line of space separated headers, one line of space separated column specs."


class CustomColumns:
    def __init__(self, call: KubectlCall) -> None:
        self._call = call
        self.printed = 0
        self.widths: list[int] = []
        name, spec = split_format(call, call.flags["output"])
        if not spec:
            raise KubectlError("custom-columns format specified but no custom columns given")
        columns = _from_file(read_template(call, spec, "template")) if name.endswith("file") else _from_spec(spec)
        self._headers = [header for header, _ in columns]
        try:
            self._templates = [relax(path) for _, path in columns]
        except JsonPathError as error:
            raise KubectlError(str(error)) from None

    def print(self, objects: list[Json]) -> None:
        """The rows before a failing one are printed too."""
        rows = [] if self.printed or self._call.flags["no-headers"] else [self._headers]
        self.printed += 1
        try:
            paths = [JsonPath(template) for template in self._templates]
            for obj in objects:
                rows.append([_cell(path.find(obj)) for path in paths])
        except JsonPathError as error:
            raise KubectlError(str(error)) from None
        finally:
            self._call.out(format_table(rows, self.widths))


def _cell(results: list[list[object]]) -> str:
    values = [format_value(value) for values in results for value in values]
    return escape_terminal(",".join(values)) if values else "<none>"


def _from_spec(spec: str) -> list[tuple[str, str]]:
    columns = []
    for part in spec.split(","):
        header, colon, path = part.partition(":")
        if not colon:
            raise KubectlError(f"unexpected custom-columns spec: {part}, expected <header>:<json-path-expr>")
        columns.append((header, path))
    return columns


def _from_file(text: str) -> list[tuple[str, str]]:
    lines = text.splitlines()
    if len(lines) < 2:
        raise KubectlError(f"invalid template, missing {'spec' if lines else 'header'} line. {_FILE_LAYOUT}")
    headers, paths = lines[0].split(), lines[1].split()
    if len(headers) != len(paths):
        raise KubectlError(f"number of headers ({len(headers)}) and field specifications ({len(paths)}) don't match")
    return list(zip(headers, paths, strict=True))
