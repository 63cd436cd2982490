"""The output formats that take a template: JSONPath and Go's."""

from collections.abc import Callable

from playground.machinery.go.golang import format_syntax, format_value, marshal, quote
from playground.machinery.jsonpath import JsonPath, JsonPathError
from playground.machinery.objects import Json
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError, file_error
from playground.programs.kubectl.printers.json import to_json

TEMPLATE_FORMATS = (
    *("go-template", "go-template-file", "template", "templatefile"),
    *("jsonpath", "jsonpath-as-json", "jsonpath-file"),
)


def split_format(call: KubectlCall, asked: str) -> tuple[str, str]:
    """A format's name and its argument, which follows `=` or is given by `--template`."""
    if template := call.flags.get("template"):
        return asked, template
    name, _, argument = asked.partition("=")
    return name, argument


def read_template(call: KubectlCall, path: str, what: str) -> str:
    try:
        return call.context.files.read(path).decode(errors="replace")
    except OSError as error:
        step = "read" if isinstance(error, IsADirectoryError) else "open"
        raise file_error(f"error reading {what} {path}, {step}", path, error) from None


def template_printer(call: KubectlCall, asked: str) -> Callable[[Json], None] | None:
    """None if the format is not one of these."""
    name, template = split_format(call, asked)
    if name not in TEMPLATE_FORMATS:
        return None
    if not template:
        raise KubectlError("template format specified but no template given")
    if name.endswith("file"):
        template = read_template(call, template, "--template")
    allow_missing_keys = call.flags.get("allow-missing-template-keys", True)
    if name.startswith("jsonpath"):
        return _jsonpath_printer(call, template, allow_missing_keys, as_json=name == "jsonpath-as-json")
    return _go_template_printer(call, template, allow_missing_keys)


def _jsonpath_printer(
    call: KubectlCall, template: str, allow_missing_keys: bool, *, as_json: bool
) -> Callable[[Json], None]:
    try:
        path = JsonPath(template, allow_missing_keys=allow_missing_keys)
    except JsonPathError as error:
        raise KubectlError(f"error parsing jsonpath {template}, {error}") from None

    def print_object(obj: Json) -> None:
        try:
            for piece in map(to_json, path.find(obj)) if as_json else path.render(obj):
                call.out(piece)
        except JsonPathError as error:
            report = _report(error, template, {"object given to jsonpath engine": format_syntax(obj)})
            raise KubectlError(f"error executing jsonpath {quote(template)}: {report}\n") from None

    return print_object


def _go_template_printer(call: KubectlCall, source: str, allow_missing_keys: bool) -> Callable[[Json], None]:
    # The template engine is slow to import, and few commands need it.
    from playground.programs.kubectl.printers.go_template import GoTemplate, GoTemplateError

    try:
        template = GoTemplate(source, call.context.limits, allow_missing_keys=allow_missing_keys)
    except GoTemplateError as error:
        raise KubectlError(f"error parsing template {source}, {error}") from None

    def print_object(obj: Json) -> None:
        try:
            template.execute(obj, call.out)
        except GoTemplateError as error:
            given = {"raw data": marshal(obj), "object given to template engine": format_value(obj)}
            call.out(_report(error, source, given))
            raise KubectlError(f"error executing template {quote(source)}: {error}") from None

    return print_object


def _report(error: Exception, template: str, given: dict[str, str]) -> str:
    details = "".join(f"\t{what} was:\n\t\t{text}\n" for what, text in ({"template": template} | given).items())
    return f"Error executing template: {error}. Printing more information for debugging the template:\n{details}\n"
