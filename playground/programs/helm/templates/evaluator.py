"""Running a parsed template by the rules of Go's text/template.

gotpl's own machine neither checks the types of arguments nor tells a missing map from a missing key, and those are
the mistakes that a learner of Helm meets most.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from gotpl.parse import nodes as ast
from gotpl.runtime.results import unwrap_function_result
from gotpl.runtime.values import number_value

from playground.machinery.go.golang import quote
from playground.programs.helm.data import Strings, Struct, show, type_of
from playground.programs.helm.errors import HelmError, Refused
from playground.programs.helm.templates.budget import Budget
from playground.programs.helm.templates.syntax import Template, written

_MAP = "map[string]interface {}"
_GO_TYPES = {
    "str": "string",
    "int": "int",
    "float": "float64",
    "bool": "bool",
    "datetime": "time.Time",
    "dict[str, object]": _MAP,
    "Sequence[object]": "[]interface {}",
}
_ACCEPTED: dict[str, type] = {_MAP: dict, "time.Time": datetime, "[]interface {}": list}
_LITERALS = (ast.StringNode, ast.NumberNode, ast.BoolNode, ast.CharacterNode)
_NOT_PIPED = object()


class ExecError(HelmError):
    def __init__(self, place: str, action: str, problem: str, cause: Exception | None) -> None:
        super().__init__(f"template: {place}: {action} {problem}")
        self.place, self.action, self.problem, self.cause = place, action, problem, cause


class _Item(NamedTuple):
    """An element of a list or a map, which Go still holds as an `interface {}`."""

    value: Any


class _Break(Exception):
    pass


class _Continue(Exception):
    pass


class Signature(NamedTuple):
    types: tuple[str, ...]
    """Empty where anything will do."""
    rest: str | None


@cache
def _signature(function: Callable[..., Any]) -> Signature:
    types, rest = [], None
    for each in inspect.signature(function).parameters.values():
        note = each.annotation
        go_type = _GO_TYPES.get(note.__name__ if type(note) is type else str(note), "")
        if each.kind is each.VAR_POSITIONAL:
            rest = go_type
        elif each.kind is not each.KEYWORD_ONLY:
            types.append(go_type)
    return Signature(tuple(types), rest)


def signature_of(function: Callable[..., Any]) -> Signature:
    """Cached by the plain function, so that the cache keeps no rendering alive."""
    if inspect.ismethod(function):
        types, rest = _signature(function.__func__)
        return Signature(types[1:], rest)
    return _signature(getattr(function, "func", function))


class Evaluator:
    """One run of one template."""

    def __init__(
        self,
        template: Template,
        functions: Mapping[str, Callable[..., Any]],
        invoke: Callable[[str, Any], str | None],
        budget: Budget,
    ) -> None:
        """`invoke` runs another template, and gives None if there is none of that name."""
        self._template, self._functions, self._invoke, self._budget = template, functions, invoke, budget
        self._variables: list[list[Any]] = []
        self._pieces: list[str] = []
        self._length = 0
        self._node: Any = None

    def run(self, data: Any) -> str:
        self._variables.append(["$", data])
        self._walk(self._template.body, data)
        return "".join(self._pieces)

    def _error(self, problem: str, cause: Exception | None = None) -> ExecError:
        action = f"executing {quote(self._template.name)} at <{written(self._node)}>:"
        return ExecError(self._template.source.place_of(self._node), action, problem, cause)

    def _write(self, text: str) -> None:
        self._length += len(text)
        self._budget.fit(self._length)
        self._pieces.append(text)

    def _walk(self, body: ast.ListNode, dot: Any) -> None:
        self._budget.step(len(body.nodes) + 1)
        for node in body.nodes:
            match node:
                case ast.TextNode():
                    self._write(node.text)
                case ast.ActionNode():
                    value = self._pipeline(node.pipeline, dot)
                    if not node.pipeline.declarations:
                        self._print(value)
                case ast.IfNode() | ast.WithNode() | ast.RangeNode():
                    mark = len(self._variables)
                    try:
                        self._control(node, dot)
                    finally:
                        del self._variables[mark:]
                case ast.TemplateCallNode() | ast.BlockNode():
                    text = self._invoke(node.name, node.pipeline and self._pipeline(node.pipeline, dot))
                    if text is None:
                        self._node = node
                        raise self._error(f"template {quote(node.name)} not defined")
                    self._write(text)
                case _:
                    raise _Break if isinstance(node, ast.BreakNode) else _Continue

    def _print(self, value: Any) -> None:
        if isinstance(value, dict | list):
            self._budget.measure(value)
        self._write(value if isinstance(value, str) else "<no value>" if value is None else show(value))

    def _control(self, node: ast.IfNode | ast.WithNode | ast.RangeNode, dot: Any) -> None:
        value = self._pipeline(node.pipeline, dot)
        if isinstance(node, ast.RangeNode):
            has_run = self._range(node, value)
        elif has_run := bool(value):
            self._walk(node.body, value if isinstance(node, ast.WithNode) else dot)
        if not has_run and node.else_body:
            self._walk(node.else_body, dot)

    def _range(self, node: ast.RangeNode, value: Any) -> bool:
        declared, mark = node.pipeline.declarations, len(self._variables)
        pairs: Iterable[tuple[Any, Any]] = ()
        if isinstance(value, dict):
            self._budget.step(len(value) / 8)
            pairs = [(key, _Item(value[key])) for key in sorted(value)]
        elif isinstance(value, list | bytes):
            pairs = enumerate(value if isinstance(value, Strings | bytes) else map(_Item, value))
        elif isinstance(value, int) and not isinstance(value, bool):
            if len(declared) > 1:
                raise self._error(f"can't use {value} to iterate over more than one variable")
            pairs = enumerate(range(value))
        elif value is not None:
            raise self._error(f"range can't iterate over {show(value)}")
        has_run = False
        for pair in pairs:
            has_run = True
            for variable, each in zip(declared[::-1], pair[::-1], strict=False):
                self._variable(variable.name)[1] = each
            try:
                self._walk(node.body, pair[1])
            except _Break:
                break
            except _Continue:
                pass
            del self._variables[mark:]
        return has_run

    def _variable(self, name: str) -> list[Any]:
        for variable in self._variables[::-1]:
            if variable[0] == name:
                return variable
        raise self._error(f"undefined variable: {name}")

    def _pipeline(self, pipeline: ast.PipeNode, dot: Any) -> Any:
        value: Any = _NOT_PIPED
        for command in pipeline.commands:
            self._budget.step(len(command.arguments))
            value = self._term(command.arguments[0], dot, command, value)
        for variable in pipeline.declarations:
            if pipeline.is_assignment:
                self._variable(variable.name)[1] = value
            else:
                self._variables.append([variable.name, value])
        return value

    def _term(self, node: Any, dot: Any, command: ast.CommandNode | None = None, piped: Any = _NOT_PIPED) -> Any:
        """`command` is given if the term stands first in it, and so may take its arguments."""
        self._node = node
        args = command.arguments[1:] if command else ()
        match node:
            case ast.FieldNode():
                value = dot
            case ast.IdentifierNode():
                if node.name in ("and", "or"):
                    return self._short_circuit(node.name, args, dot, piped)
                return self._call(node.name, self._functions[node.name], command or node, args, dot, piped)
            case ast.VariableNode():
                value = self._variable(node.name)[1]
            case ast.ParenthesizedNode():
                value = self._pipeline(node.pipeline, dot)
            case ast.NilNode() if command:
                raise self._error("nil is not a command")
            case _:
                value = dot if isinstance(node, ast.DotNode) else _literal(node)
        if getattr(node, "fields", ()):
            return self._fields(node, value, args, dot, piped)
        if args or piped is not _NOT_PIPED:
            raise self._error(f"can't give argument to non-function {written(getattr(node, 'pipeline', node))}")
        return value.value if isinstance(value, _Item) else value

    def _fields(self, node: Any, value: Any, args: Sequence[Any], dot: Any, piped: Any) -> Any:
        is_item = isinstance(value, _Item)
        value = value.value if is_item else value
        if value is None and not is_item:
            return None
        for place, name in enumerate(node.fields, 1 - len(node.fields)):
            given = ((), _NOT_PIPED) if place else (args, piped)
            has_args = bool(given[0]) or given[1] is not _NOT_PIPED
            if value is None:
                raise self._error(f"nil pointer evaluating interface {{}}.{name}")
            # Only the classes that stand for Go's have attributes that begin with a capital.
            if type(value) is not dict and name[0].isupper() and (member := getattr(value, name, None)) is not None:
                value = self._call(name, member, node, given[0], dot, given[1]) if callable(member) else member
                is_item = False
            elif not isinstance(value, dict) or (isinstance(value, Struct) and name not in value):
                raise self._error(
                    f"can't evaluate field {name} in type {'interface {}' if is_item else type_of(value)}"
                )
            elif has_args:
                raise self._error(f"{name} is not a method but has arguments")
            else:
                value, is_item = value.get(name), not isinstance(value, Struct)
        return value

    def _short_circuit(self, name: str, args: Sequence[Any], dot: Any, piped: Any) -> Any:
        if not args and piped is _NOT_PIPED:
            raise self._error(f"wrong number of args for {name}: want at least 1 got 0")
        value = None
        for arg in args:
            if bool(value := self._term(arg, dot)) == (name == "or"):
                return value
        return value if piped is _NOT_PIPED else piped

    def _call(
        self, name: str, function: Callable[..., Any], node: Any, args: Sequence[Any], dot: Any, piped: Any
    ) -> Any:
        types, rest = signature_of(function)
        count = len(args) + (piped is not _NOT_PIPED)
        if count < len(types) or (count > len(types) and rest is None):
            wanted = f"{len(types)} got {count}" if rest is None else f"at least {len(types)} got {len(args)}"
            raise self._error(f"wrong number of args for {name}: want {wanted}")
        types += (rest or "",) * (count - len(types))
        values = [self._argument(arg, go_type, dot) for arg, go_type in zip(args, types, strict=False)]
        if piped is not _NOT_PIPED:
            values.append(self._checked(piped, types[-1], is_item=False))
        self._budget.charge_call(name, values)
        try:
            result = unwrap_function_result(function(*values))
        except (Refused, RecursionError):
            raise
        except Exception as error:  # As in Go, whatever goes wrong in a function is the template's error.
            self._node = node
            problem = "runtime error: integer divide by zero" if isinstance(error, ZeroDivisionError) else error
            raise self._error(f"error calling {name}: {problem}", error) from None
        self._budget.charge_result(result)
        return result

    def _argument(self, node: Any, go_type: str, dot: Any) -> Any:
        value = self._term(node, dot)
        if not go_type or not isinstance(node, _LITERALS):
            return self._checked(value, go_type, is_item=bool(getattr(node, "fields", ())))
        if go_type == "float64" and type(value) is int:
            return float(value)
        if go_type in _ACCEPTED:
            raise self._error(f"can't handle {written(node)} for arg of type {go_type}")
        if type_of(value) != go_type:
            expected = {"int": "integer", "float64": "float"}.get(go_type, go_type)
            raise self._error(f"expected {expected}; found {written(node)}")
        return value

    def _checked(self, value: Any, go_type: str, *, is_item: bool) -> Any:
        if not go_type or type_of(value) == go_type or isinstance(value, _ACCEPTED.get(go_type, ())):
            return value
        if value is not None or is_item:
            found = "interface {}" if value is None else type_of(value)
            raise self._error(f"wrong type for value; expected {go_type}; got {found}")
        if go_type not in (_MAP, "[]interface {}"):
            raise self._error(f"invalid value; expected {go_type}")
        return _ACCEPTED[go_type]()


def _literal(node: Any) -> Any:
    if isinstance(node, ast.NumberNode | ast.ComplexNode):
        return number_value(node.text, is_complex=False)
    return ord(node.value) if isinstance(node, ast.CharacterNode) else getattr(node, "value", None)
