"""Running a checked expression."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from typing import Any

from playground.machinery.cel.checker import Expression
from playground.machinery.cel.overloads import OVERLOADS, Overload
from playground.machinery.cel.syntax import Node
from playground.machinery.cel.values import NONE, Budget, CostExceeded, EvaluationError, Opaque, some, type_name

Scope = Mapping[str, Any]
_LONGEST_MESSAGE = 5 * 1024
_NO_OVERLOAD = "no such overload"
_READ_NOTHING = ("size", ".size", "_[_]", "_[?_]", "@in", ".startsWith", ".endsWith", "type", "dyn", ".orValue")


def evaluate(expression: Expression, variables: Scope, budget: Budget) -> Any:
    """Raises EvaluationError, or CostExceeded."""
    return _run(expression.tree, variables, budget)


def evaluate_message(expression: Expression, variables: Scope, budget: Budget) -> str:
    """Empty if it fails, or gives nothing fit for a message."""
    budget.begin_expression()
    try:
        message = str(evaluate(expression, variables, budget)).strip()
    except (EvaluationError, CostExceeded):
        return ""
    return "" if "\n" in message or len(message) > _LONGEST_MESSAGE else message


def _run(node: Node, scope: Scope, budget: Budget) -> Any:
    form = node.form
    if form == "literal":
        return node.value
    budget.spend(1)
    if form == "name":
        return scope[node.value] if node.value in scope else Opaque("type", node.value)
    return _FORMS[form](node, scope, budget)


def _select(node: Node, scope: Scope, budget: Budget) -> Any:
    holder, key, is_optional = _run(node.args[0], scope, budget), node.value, bool(node.variables)
    if isinstance(holder, Opaque) and holder.type == "optional_type":
        holder, is_optional = holder.value[0] if holder.value else {}, True
    is_there = isinstance(holder, dict) and key in holder
    if node.form == "has":
        return is_there
    if is_optional:
        return some(holder[key]) if is_there else NONE
    if not is_there:
        if isinstance(holder, list):
            raise EvaluationError("unsupported index type 'string' in list")
        raise EvaluationError(f"no such key: {key}")
    return holder[key]


def _collection(node: Node, scope: Scope, budget: Budget) -> Any:
    budget.spend(9 + len(node.args))
    values = [_run(each, scope, budget) for each in node.args]
    keys, values = (values[::2], values[1::2]) if node.form == "map" else (list(range(len(values))), values)
    if not all(isinstance(key, str | int) for key in keys):
        raise EvaluationError("unsupported key type")
    entries = {}
    for key, value, optional in zip(keys, values, node.value, strict=True):
        if not optional:
            entries[key] = value
        elif type_name(value) != "optional_type":
            raise EvaluationError(_NO_OVERLOAD)
        elif value.value:
            entries[key] = value.value[0]
    return entries if node.form == "map" else list(entries.values())


def _truth(node: Node, scope: Scope, budget: Budget) -> bool:
    if not isinstance(value := _run(node, scope, budget), bool):
        raise EvaluationError(_NO_OVERLOAD)
    return value


def _finds(decisive: bool, tests: Iterable[tuple[Node, Scope]], budget: Budget) -> bool:
    """An error counts only if no test has the decisive result."""
    failure = None
    for node, scope in tests:
        try:
            if _truth(node, scope, budget) is decisive:
                return True
        except EvaluationError as error:
            failure = failure or error
    if failure:
        raise failure
    return False


def _call(node: Node, scope: Scope, budget: Budget) -> Any:
    name = node.value if node.form == "call" else f".{node.value}"
    if name in ("_&&_", "_||_"):
        decisive = name == "_||_"
        return _finds(decisive, ((each, scope) for each in node.args), budget) is decisive
    if name == "_?_:_":
        return _run(node.args[1 if _truth(node.args[0], scope, budget) else 2], scope, budget)
    args = [_run(each, scope, budget) for each in node.args]
    overload = _overload(name, tuple(map(type_name, args)))
    if overload is None:
        raise EvaluationError(_NO_OVERLOAD + _mismatch(node.value, args))
    if overload.takes_budget:
        return overload.run(budget, *args)
    if name not in _READ_NOTHING:
        budget.spend(sum(len(each) for each in args if isinstance(each, str | bytes | list)) // 10)
    return overload.run(*args)


def _mismatch(name: str, args: list[Any]) -> str:
    """cel-go says more of a function than of an operator."""
    if not name[0].isalpha() or name in ("contains", "startsWith", "endsWith"):
        return ""
    return f": {name}" if name in ("size", "matches") else f": {name}({', '.join(map(type_name, args))})"


@cache
def _overload(name: str, types: tuple[str, ...]) -> Overload | None:
    for overload in OVERLOADS[name]:
        pairs = zip(overload.params, types, strict=False)
        if len(overload.params) == len(types) and all(len(it.name) == 1 or it.name == given for it, given in pairs):
            return overload
    return None


def _loop(node: Node, scope: Scope, budget: Budget) -> Any:
    name, source, test, last = node.value, _run(node.args[0], scope, budget), node.args[1], node.args[-1]
    if name.startswith("opt") and type_name(source) == "optional_type":
        if not source.value:
            return NONE
        value = _run(last, {**scope, node.variables[0]: source.value[0]}, budget)
        return some(value) if name == "optMap" else value
    if name.startswith("opt") or not isinstance(source, list | dict):
        raise EvaluationError(f"got '{type_name(source)}', expected iterable type")
    scopes = _scopes(node.variables, source, scope, budget)
    if name in ("all", "exists"):
        decisive = name == "exists"
        return _finds(decisive, ((test, each) for each in scopes), budget) is decisive
    holds = partial(_truth, test, budget=budget)
    if name in ("exists_one", "existsOne"):
        return sum(map(holds, scopes)) == 1
    chosen = filter(holds, scopes) if name == "filter" or test is not last else scopes
    pairs = [(each[node.variables[0]], name == "filter" or _run(last, each, budget)) for each in chosen]
    items, results = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    if name == "transformMapEntry":
        if not all(isinstance(each, dict) for each in results):
            raise EvaluationError(_NO_OVERLOAD)
        budget.spend(sum(map(len, results)))
        return {key: value for each in results for key, value in each.items()}
    return dict(pairs) if name == "transformMap" else items if name == "filter" else results


def _scopes(variables: tuple[str, ...], source: Any, outer: Scope, budget: Budget) -> Iterator[Scope]:
    """The same dict each time, with the next item in it."""
    scope = dict(outer)
    for index, item in enumerate(source):
        budget.spend(3)
        if len(variables) == 1:
            scope[variables[0]] = item
        else:
            scope[variables[0]], scope[variables[1]] = (
                (index, item) if isinstance(source, list) else (item, source[item])
            )
        yield scope


_FORMS: dict[str, Callable[[Node, Scope, Budget], Any]] = {
    "select": _select,
    "has": _select,
    "list": _collection,
    "map": _collection,
    "call": _call,
    "method": _call,
    "loop": _loop,
}
