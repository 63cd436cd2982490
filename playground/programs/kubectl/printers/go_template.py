"""`-o go-template`: gotpl in its strict sandbox, with kubectl's functions and Go's words for the usual mistakes."""

import io
import re
from collections.abc import Callable, Mapping

import gotpl

from playground.limits import Limits
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json
from playground.programs.kubectl.printers.go_functions import NOT_A_STRING, template_functions

_NAME = "output"
_MAX_STEPS = 200_000
_MAX_DEPTH = 50
_PIPELINE = re.compile(r"""(?:"(?:\\.|[^"\\])*"|`[^`]*`|\([^()]*\)|(?!-?\}\})[^()"`])*""")


class GoTemplateError(ValueError):
    """A template that cannot be parsed or executed."""


class GoTemplate:
    def __init__(
        self, source: str, limits: Limits, *, allow_missing_keys: bool, more: Mapping[str, Callable[..., object]] = {}
    ) -> None:
        self._source = source
        functions = {**template_functions(limits.output_bytes), **more}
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

    def execute(self, obj: Json, out: Callable[[str], None]) -> None:
        """What was rendered before a failure is printed too."""
        buffer = io.StringIO()
        try:
            self._template.render_to(buffer, obj)
        except gotpl.TemplateExecutionError as error:
            raise GoTemplateError(_execution_problem(error, self._source)) from None
        finally:
            out(buffer.getvalue())


def _syntax_problem(error: gotpl.TemplateSyntaxError, source: str) -> str:
    message = str(error).split(": ", 1)[1]
    if message == "unclosed action" and "}" in source[error.position :]:
        message = "unexpected '}'"
    if found := re.fullmatch(r"unexpected '\\?(.)'", message):
        before = source.encode()[: error.position]
        if before.endswith((b"{{", b" ")):
            return f"unexpected {quote(found[1])} in {'command' if before.rstrip().endswith(b'{{') else 'operand'}"
        return f"bad character U+{ord(found[1]):04X} '{found[1]}'"
    message = re.sub(r"^unexpected (end|else)$", r"unexpected {{\1}}", message)
    return re.sub(r"'([^']*)'", lambda name: quote(name[1]), message)


def _execution_problem(error: gotpl.TemplateExecutionError, source: str) -> str:
    """gotpl points at a pipeline; Go at the command or the field in it, counting columns from 0."""
    rest = source.encode()[error.position :].decode(errors="replace")
    pipeline = found[0].strip() if (found := _PIPELINE.match(rest)) else ""
    message, culprit, offset = error.message, None, 0
    if found := re.fullmatch(r"(missing key or )?(?:attribute|method|property) '(.*)'(?: is not allowed)?", message):
        name = found[2]
        message = f"map has no entry for key {quote(name)}" if found[1] else _no_such_field(name)
        culprit = re.search(rf"(?=[$.])(\$\w*|\.\w+(?=\.))?[\w.]*?(?<=\.){re.escape(name)}\b[\w.]*", pipeline)
        offset = len(culprit[1] or "") if culprit else 0
    elif found := re.fullmatch(r"function '(\w+)' failed: (.*)", message):
        culprit = re.search(rf"\b{found[1]}\b[^|]*(?<! )", pipeline)
        message = f"error calling {found[1]}: {found[2]}"
        if found[2] == NOT_A_STRING:
            message = NOT_A_STRING
    column = (error.column or 1) - 1 + (culprit.start() + offset if culprit else 0)
    place = f"{_NAME}:{error.line}:{column}: executing {quote(error.template_name or _NAME)}"
    return f"template: {place} at <{culprit[0] if culprit else pipeline}>: {message}"


def _no_such_field(name: str) -> str:
    return f"can't evaluate field {name} in type interface {{}}"
