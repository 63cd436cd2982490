"""Label selectors and field selectors: matching, parsing and printing."""

import re
from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from playground.machinery import field
from playground.machinery.errors import aggregate
from playground.machinery.names import label_value_errors, qualified_name_errors
from playground.machinery.objects import Json

_OPERATORS = {"in": "In", "notin": "NotIn", "=": "In", "==": "In", "!=": "NotIn", ">": "Gt", "<": "Lt"}
_SYMBOLS = ("", "(", ")", ",", "!", "=", "==", "!=", ">", "<")
_TOKEN = re.compile(r"[!=]=|[=!(),<>]|[^=!(),<> \t\r\n]+")
_INTEGER = re.compile("[-+]?[0-9]{1,19}")


class SelectorError(ValueError):
    pass


class FieldRequirement(NamedTuple):
    field: str
    value: str
    equal: bool


def matches(label_selector: Json | None, labels: Mapping[str, str]) -> bool:
    """An empty selector matches everything, and an absent one nothing."""
    if label_selector is None:
        return False
    for key, value in (label_selector.get("matchLabels") or {}).items():
        if labels.get(key) != value:
            return False
    return all(matches_requirement(each, labels) for each in label_selector.get("matchExpressions") or ())


def selector_of(owner: Json) -> Json | None:
    """A workload's selector. A ReplicationController's is a plain map."""
    selector: Json | None = owner["spec"].get("selector")
    return {"matchLabels": selector} if owner.get("kind") == "ReplicationController" else selector


def matches_requirement(requirement: Json, labels: Mapping[str, str]) -> bool:
    value, values = labels.get(requirement["key"]), requirement.get("values") or []
    match requirement["operator"]:
        case "In":
            return value in values
        case "NotIn":
            return value not in values
        case "Exists":
            return value is not None
        case "DoesNotExist":
            return value is None
        case "Gt" | "Lt" as operator if len(values) == 1 and value and all(map(_is_integer, (value, *values))):
            return int(value) > int(values[0]) if operator == "Gt" else int(value) < int(values[0])
    return False


def format_selector(selector: Json | None) -> str:
    """The selector as `-l` takes it; empty for an empty or absent one."""
    selector = selector or {}
    terms = [(key, f"{key}={value}") for key, value in (selector.get("matchLabels") or {}).items()]
    terms += [(each["key"], _format_requirement(each)) for each in selector.get("matchExpressions") or ()]
    return ",".join(text for _, text in sorted(terms, key=lambda term: term[0]))


def selector_as_go(selector: Json) -> str:
    labels = "".join(f"{key}: {value}," for key, value in sorted(selector.get("matchLabels", {}).items()))
    expressions = "".join(
        f"LabelSelectorRequirement{{Key:{each['key']},Operator:{each['operator']},"
        f"Values:[{' '.join(each.get('values', ()))}],}},"
        for each in selector.get("matchExpressions", ())
    )
    return (
        f"&LabelSelector{{MatchLabels:map[string]string{{{labels}}},"
        f"MatchExpressions:[]LabelSelectorRequirement{{{expressions}}},}}"
    )


def parse_selector(text: str) -> Json:
    """A LabelSelector, in which equalities are `matchLabels` and all else `matchExpressions`."""
    tokens = _Tokens(text)
    selector: Json = {}
    while tokens.peek():
        if tokens.peek() in _SYMBOLS and tokens.peek() != "!":
            raise SelectorError(f"found '{tokens.peek()}', expected: !, identifier, or 'end of string'")
        try:
            key, operator, values = _parse_requirement(tokens)
        except SelectorError as error:
            raise SelectorError(f"unable to parse requirement: {error}") from None
        if operator in ("=", "==") and key not in selector.get("matchLabels", ()):
            selector.setdefault("matchLabels", {})[key] = values[0]
        else:
            requirement: Json = {"key": key, "operator": _OPERATORS.get(operator, operator)}
            selector.setdefault("matchExpressions", []).append(requirement | ({"values": values} if values else {}))
        separator = tokens.take()
        if separator not in ("", ","):
            raise SelectorError(f"found '{separator}', expected: ',' or 'end of string'")
        if separator and tokens.peek() in _SYMBOLS and tokens.peek() != "!":
            raise SelectorError(f"found '{tokens.peek()}', expected: identifier after ','")
    return selector


def parse_field_selector(text: str) -> list[FieldRequirement]:
    requirements = []
    for term in sorted(re.findall(r"(?:\\.?|[^,\\])+", text)):
        operator = re.search("!=|==|=", term)
        if not operator:
            raise SelectorError(f"invalid selector: '{text}'; can't understand '{term}'")
        value = re.sub(r"\\.?|=", _unescape, term[operator.end() :])
        requirements.append(FieldRequirement(term[: operator.start()], value, operator[0] != "!="))
    return requirements


def _is_integer(text: str) -> bool:
    return bool(_INTEGER.fullmatch(text)) and -(2**63) <= int(text) < 2**63


def _unescape(found: re.Match[str]) -> str:
    if found[0] == "=":
        raise SelectorError("invalid field selector: unescaped character in value: 61")
    if found[0] not in ("\\\\", "\\,", "\\="):
        raise SelectorError(f"invalid field selector: invalid escape sequence: {found[0]}")
    return found[0][1]


def _format_requirement(requirement: Json) -> str:
    key, values = requirement["key"], ",".join(sorted(requirement.get("values") or ()))
    forms = {
        "In": f"{key} in ({values})",
        "NotIn": f"{key} notin ({values})",
        "DoesNotExist": f"!{key}",
        "Gt": f"{key}>{values}",
        "Lt": f"{key}<{values}",
    }
    return forms.get(requirement["operator"], f"{key}")


class _Tokens:
    """The empty token stands for the end."""

    def __init__(self, text: str) -> None:
        self._rest: deque[str] = deque(_TOKEN.findall(text))

    def peek(self) -> str:
        return self._rest[0] if self._rest else ""

    def take(self) -> str:
        return self._rest.popleft() if self._rest else ""


def _parse_requirement(tokens: _Tokens) -> tuple[str, str, list[str]]:
    negated = tokens.peek() == "!" and bool(tokens.take())
    key = tokens.take()
    if key in _SYMBOLS:
        raise SelectorError(f"found '{key}', expected: identifier")
    if errors := qualified_name_errors(key):
        raise SelectorError(str(field.invalid("<nil>", key, "; ".join(errors))))
    if negated or tokens.peek() in ("", ","):
        return key, "DoesNotExist" if negated else "Exists", []
    operator = tokens.take()
    if operator not in _OPERATORS:
        raise SelectorError(f"found '{operator}', expected: in, notin, =, ==, !=, gt, lt")
    values = _parse_set(tokens) if operator in ("in", "notin") else [_parse_value(tokens)]
    problems = []
    if operator in "<>" and not _is_integer(values[0]):
        problems.append(field.invalid("values[0]", values[0], "for 'Gt', 'Lt' operators, the value must be an integer"))
    for index, value in enumerate(values):
        if errors := label_value_errors(value):
            problems.append(field.invalid(f"values[{index}][{key}]", value, "; ".join(errors)))
    if problems:
        raise SelectorError(aggregate(map(str, problems)))
    return key, operator, values


def _parse_value(tokens: _Tokens) -> str:
    if tokens.peek() in ("", ","):
        return ""
    if tokens.peek() in _SYMBOLS:
        raise SelectorError(f"found '{tokens.peek()}', expected: identifier")
    return tokens.take()


def _parse_set(tokens: _Tokens) -> list[str]:
    if (token := tokens.take()) != "(":
        raise SelectorError(f"found '{token}' expected: '('")
    if tokens.peek() in _SYMBOLS and tokens.peek() not in (",", ")"):
        raise SelectorError(f"found '{tokens.peek()}', expected: ',', ')' or identifier")
    values = set()
    while True:
        if tokens.peek() in _SYMBOLS and tokens.peek() not in (",", ")"):
            raise SelectorError(f"found '{tokens.peek()}', expected: ',', or identifier")
        values.add("" if tokens.peek() in _SYMBOLS else tokens.take())
        if (token := tokens.take()) == ")":
            return sorted(values)
        if token != ",":
            raise SelectorError(f"found '{token}', expected: ',' or ')'")
        commas = 1
        while tokens.peek() == ",":
            commas += bool(tokens.take())
            values.add("")
        # Kubernetes takes commas in pairs, and wants a value after a pair.
        if commas % 2 == 0 and tokens.peek() == ")":
            raise SelectorError("found ')', expected: ',', or identifier")
