"""Checking an expression's types, and estimating its cost on the way."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from playground.machinery.cel.cost import LOOP_COSTS, call_cost
from playground.machinery.cel.libraries import define_libraries
from playground.machinery.cel.overloads import OVERLOADS
from playground.machinery.cel.standard import define_standard, duration, timestamp
from playground.machinery.cel.syntax import CompileError, Node, parse
from playground.machinery.cel.types import (
    BOOL,
    DYN,
    ERROR,
    INT,
    UNBOUNDED,
    CelType,
    fits,
    list_of,
    named,
    optional_of,
    substituted,
)
from playground.machinery.cel.values import EvaluationError, type_name
from playground.machinery.go.regexp import PatternError, compile_pattern

TYPE_NAMES = ("bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint", "optional_type")
Scope = Mapping[str, CelType]
_LITERAL_READERS: dict[str, Callable[[str], object]] = {
    "matches": compile_pattern,
    "duration": duration,
    "timestamp": timestamp,
}

define_standard()
define_libraries()


class Expression(NamedTuple):
    tree: Node
    type: CelType
    cost: int
    """The most that it can cost."""
    names: frozenset[str]
    """The variables that it reads."""


def compile_expression(source: str, variables: Scope) -> Expression:
    """Raises CompileError."""
    tree, checker = parse(source), _Checker()
    type_, cost = checker.check(tree, variables)
    if problems := checker.problems or checker.bad_literals:
        raise CompileError(source, problems)
    return Expression(tree, type_, min(cost, UNBOUNDED), frozenset(checker.names))


class _Checker:
    def __init__(self) -> None:
        self.problems: list[tuple[int, str]] = []
        self.bad_literals: list[tuple[int, str]] = []
        self.names: set[str] = set()

    def check(self, node: Node, scope: Scope) -> tuple[CelType, int]:
        match node.form:
            case "literal":
                size = len(node.value) if isinstance(node.value, str | bytes) else 1
                return named(type_name(node.value)).sized(size), 0
            case "name":
                self.names.add(node.value)
                known = scope.get(node.value) or (named("type") if node.value in TYPE_NAMES else None)
                return known or self._undeclared(node), 1
            case "select" | "has":
                return self._select(node, *self.check(node.args[0], scope))
            case "loop":
                return self._loop(node, scope)
        checked = [self.check(each, scope) for each in node.args]
        types, costs = [each[0] for each in checked], [each[1] for each in checked]
        if node.form in ("list", "map"):
            return self._collection(node, types), sum(costs) + (10 if node.form == "list" else 30)
        cost, result = call_cost(node.value, types, self._call(node, types))
        return result, cost + (costs[0] + max(costs[1:]) if node.value == "_?_:_" else sum(costs))

    def _fail(self, node: Node, message: str) -> CelType:
        self.problems.append((node.offset, message))
        return ERROR

    def _undeclared(self, node: Node) -> CelType:
        return self._fail(node, f"undeclared reference to '{node.value}' (in container '')")

    def _select(self, node: Node, holder: CelType, cost: int) -> tuple[CelType, int]:
        is_optional = holder.name == "optional_type"
        holder = holder.params[0] if is_optional else holder
        if holder.field_type:
            result = holder.field_type(node.value) or self._fail(node, f"undefined field '{node.value}'")
        elif holder.name == "map":
            result = holder.params[1]
        elif holder in (DYN, ERROR):
            result = DYN
        else:
            result = self._fail(node, f"type '{holder}' does not support field selection")
        if node.form == "has":
            return BOOL, cost
        return optional_of(result) if is_optional or node.variables else result, cost + (holder != DYN)

    def _collection(self, node: Node, types: list[CelType]) -> CelType:
        width = 1 if node.form == "list" else 2
        for index, optional in enumerate(node.value):
            if optional:
                at = index * width + width - 1
                types[at] = types[at].params[0] if types[at].name == "optional_type" else DYN
        params = []
        for start in range(width):
            alike = types[start::width]
            for item, type_ in zip(node.args[start::width], alike, strict=True):
                if type_ != alike[0] and not (type_.params and fits(alike[0], type_, {})):
                    self.bad_literals.append((item.offset, f"expected type '{alike[0]}' but found '{type_}'"))
                    break
            params.append(alike[0].sized(max(each.size for each in alike)) if len(set(alike)) == 1 else DYN)
        return CelType(node.form, tuple(params), len(node.value))

    def _call(self, node: Node, types: list[CelType]) -> CelType:
        is_method, name = node.form == "method", node.value
        if name not in OVERLOADS and f".{name}" not in OVERLOADS:
            return self._undeclared(node._replace(value=name.rpartition(".")[2]))
        if name in ("_&&_", "_||_"):
            for each, type_ in zip(node.args, types, strict=True):
                if not fits(BOOL, type_, {}):
                    self._fail(each, f"expected type 'bool' but found '{type_}'")
            return BOOL
        self._check_literals(node)
        results = []
        for overload in OVERLOADS.get(f".{name}" if is_method else name, ()):
            bound: dict[str, CelType] = {}
            pairs = zip(overload.params, types, strict=False)
            if len(overload.params) == len(types) and all(fits(wanted, given, bound) for wanted, given in pairs):
                results.append(substituted(overload.result, bound))
        if results:
            return results[0] if len(set(results)) == 1 else DYN
        shown = (f"{types[0]}." if is_method else "") + f"({', '.join(map(str, types[is_method:]))})"
        return self._fail(node, f"found no matching overload for '{name}' applied to '{shown}'")

    def _check_literals(self, node: Node) -> None:
        if node.value == "format" and node.args[-1].form == "list":
            # Its values may be of different types.
            offsets = {each.offset for each in node.args[-1].args}
            self.bad_literals = [each for each in self.bad_literals if each[0] not in offsets]
        read = _LITERAL_READERS.get(node.value)
        if read and node.args and (last := node.args[-1]).form == "literal" and isinstance(last.value, str):
            try:
                read(last.value)
            except (PatternError, EvaluationError):
                self.bad_literals.append((last.offset, f"invalid {node.value} argument"))

    def _loop(self, node: Node, scope: Scope) -> tuple[CelType, int]:
        name, (source, cost) = node.value, self.check(node.args[0], scope)
        if source.name not in (("optional_type",) if name.startswith("opt") else ("list", "map")):
            if source not in (DYN, ERROR):
                why = "cannot be range of a comprehension (must be list, map, or dynamic)"
                self._fail(node.args[0], f"expression of type '{source}' {why}")
            source = CelType("map", (DYN, DYN))
        bound = (INT, *source.params) if source.name == "list" and node.variables[1:] else source.params
        inner = {**scope, **dict(zip(node.variables, bound, strict=False))}
        checked = [self.check(each, inner) for each in node.args[1:]]
        (first, _), (last, _) = checked[0], checked[-1]
        if (name in LOOP_COSTS or checked[1:]) and not fits(BOOL, first, {}):
            self._fail(node.args[1], f"expected type 'bool' but found '{first}'")
        body = sum(each[1] for each in checked)
        if name.startswith("opt"):
            return optional_of(last) if name == "optMap" else last, cost + body + 5
        cost += 1 + source.size * (body + LOOP_COSTS.get(name, 12))
        if name in LOOP_COSTS and name != "filter":
            return BOOL, cost + name.endswith("ne")
        if name.startswith("transformMap"):
            return (CelType("map", (bound[0], last)) if name == "transformMap" else last).sized(source.size), cost + 30
        return list_of(bound[0] if name == "filter" else last, source.size), cost + 10
