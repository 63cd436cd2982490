"""`-o go-template`: gotpl in its strict sandbox, with kubectl's functions and Go's words for the usual mistakes."""

import base64
import io
import re
from collections.abc import Callable
from typing import Any

import gotpl
from gotpl.runtime.gofmt import sprintf

from playground.cluster.api.golang import quote
from playground.cluster.objects import Json
from playground.limits import Limits

_NAME = "output"
_MAX_STEPS = 200_000
_MAX_DEPTH = 50
_FIELD_WIDTH = re.compile(r"%[^a-zA-Z%]*")
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")
_BASE64_DIGITS = re.compile(r"[A-Za-z0-9+/]{0,3}")
_PIPELINE = re.compile(r"""(?:"(?:\\.|[^"\\])*"|`[^`]*`|\([^()]*\)|(?!\s*-?\}\})[^()"`])*""")


class GoTemplateError(ValueError):
    """A template that cannot be parsed or executed."""


class GoTemplate:
    def __init__(self, source: str, limits: Limits, *, allow_missing_keys: bool) -> None:
        self._source = source
        self._room = limits.output_bytes
        functions: dict[str, Callable[..., object]] = {
            "base64decode": _base64decode,
            "exists": _exists,
            "printf": self._printf,
        }
        budget = gotpl.ExecutionBudget(limits.output_bytes, _MAX_STEPS, _MAX_DEPTH, _MAX_STEPS)
        try:
            self._template = gotpl.Template(
                source,
                name=_NAME,
                functions=functions,
                missing_key="default" if allow_missing_keys else "error",
                sandbox=gotpl.SandboxPolicy.strict(allow_functions=functions, default_budget=budget),
            )
        except gotpl.TemplateSyntaxError as error:
            raise GoTemplateError(f"template: {_NAME}:{error.line}: {_syntax_problem(error, source)}") from None
        except gotpl.TemplateError as error:
            raise GoTemplateError(str(error)) from None
        except RecursionError:
            raise GoTemplateError(f"template: {_NAME}: max expression depth exceeded") from None

    def execute(self, obj: Json, out: Callable[[str], None]) -> None:
        """What was rendered before a failure is printed too."""
        buffer = io.StringIO()
        try:
            self._template.render_to(buffer, obj)
        except gotpl.TemplateExecutionError as error:
            raise GoTemplateError(_execution_problem(error, self._source)) from None
        finally:
            out(buffer.getvalue())

    def _printf(self, layout: str, *values: object) -> str:
        """Padding is counted before it is made, since one verb may ask for gigabytes."""
        verbs = "".join(_FIELD_WIDTH.findall(layout))
        widths = [int(digits[:18]) for digits in re.findall("[0-9]+", verbs)]
        if "*" in verbs:
            widths += [abs(value) * verbs.count("*") for value in values if isinstance(value, int)]
        if sum(widths) > self._room or len(text := sprintf(layout, *values)) > self._room:
            raise ValueError(f"the result would pass the limit of {self._room} bytes of output")
        # Go reads every whole number in JSON as an int64.
        return re.sub(r"(%![a-zA-Z]\(int)=", r"\g<1>64=", text)


def _base64decode(text: str) -> str:
    text = text.replace("\n", "").replace("\r", "")
    valid = found[0] if (found := _BASE64.match(text)) else ""
    if valid == text:
        return base64.b64decode(text).decode(errors="replace")
    at = len(valid)
    digits = _BASE64_DIGITS.match(text, at)
    if digits and digits.end() < len(text) and not valid.endswith("="):
        at = digits.end()
    raise ValueError(f"base64 decode failed: illegal base64 data at input byte {at}")


def _exists(value: Any, *path: Any) -> bool:
    for key in path:
        in_map = isinstance(value, dict) and isinstance(key, str) and key in value
        if not in_map and not (isinstance(value, list) and isinstance(key, int) and 0 <= key < len(value)):
            return False
        value = value[key]
    return True


def _syntax_problem(error: gotpl.TemplateSyntaxError, source: str) -> str:
    message = str(error).split(": ", 1)[1]
    if message == "unclosed action" and "}" in source[error.position :]:
        message = "unexpected '}'"
    if found := re.fullmatch(r"unexpected '(.)'", message):
        return f"bad character U+{ord(found[1]):04X} '{found[1]}'"
    message = re.sub(r"^unexpected (end|else)$", r"unexpected {{\1}}", message)
    return re.sub(r"'([^']*)'", lambda name: quote(name[1]), message)


def _execution_problem(error: gotpl.TemplateExecutionError, source: str) -> str:
    """gotpl points at a pipeline; Go at the command or the field in it, counting columns from 0."""
    rest = source.encode()[error.position :].decode(errors="replace")
    pipeline = found[0].strip() if (found := _PIPELINE.match(rest)) else ""
    message, culprit, offset = error.message, None, 0
    if found := re.fullmatch(r"(missing key or )?attribute '(.*)'(?: is not allowed)?", message):
        name = found[2]
        message = f"map has no entry for key {quote(name)}" if found[1] else _no_such_field(name)
        culprit = re.search(rf"(?=[$.])(\$\w*|\.\w+(?=\.))?[\w.]*?(?<=\.){re.escape(name)}\b[\w.]*", pipeline)
        offset = len(culprit[1] or "") if culprit else 0
    elif found := re.fullmatch(r"function '(\w+)' failed: (.*)", message):
        culprit = re.search(rf"\b{found[1]}\b[^|]*(?<! )", pipeline)
        message = f"error calling {found[1]}: {found[2]}"
        if found[2] == "index out of range" and culprit:
            message += f": {culprit[0].split()[-1]}"
    column = (error.column or 1) - 1 + (culprit.start() + offset if culprit else 0)
    place = f"{_NAME}:{error.line}:{column}: executing {quote(error.template_name or _NAME)}"
    return f"template: {place} at <{culprit[0] if culprit else pipeline}>: {message}"


def _no_such_field(name: str) -> str:
    return f"can't evaluate field {name} in type interface {{}}"
