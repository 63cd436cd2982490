"""values.schema.json, with the messages of Helm's validator."""

import json
from collections.abc import Iterator
from typing import Any

from gotpl._compat import goregexp
from jsonschema import Draft202012Validator, SchemaError, ValidationError, validators
from referencing import Registry
from referencing.exceptions import Unresolvable

from playground.machinery.go.golang import marshal
from playground.machinery.objects import Json
from playground.programs.helm.charts.chart import Chart
from playground.programs.helm.data import plain
from playground.programs.helm.errors import HelmError, Refused, past_limit

MAX_CHECKS = 50_000
_TYPE_ORDER = ("null", "boolean", "number", "integer", "string", "array", "object")
_TYPES = {type(None): "null", bool: "boolean", str: "string", list: "array", dict: "object"}
_SIZES = ("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")


def chart_problems(chart: Chart, values: Json) -> str:
    own = schema_problems(chart.raw["values.schema.json"], values) if "values.schema.json" in chart.raw else ""
    below = (chart_problems(each, values.get(each.name) or {}) for each in chart.subcharts)
    return (own and f"{chart.name}:\n{own}") + "".join(below)


def schema_problems(content: bytes, values: Json) -> str:
    try:
        schema = json.loads(content)
        kind = (
            validators.validator_for(schema, Draft202012Validator) if isinstance(schema, dict) else Draft202012Validator
        )
        kind.check_schema(schema)
        # An empty registry fetches nothing. Without `$schema`, a reference to the root keeps our keywords.
        bare = {key: item for key, item in schema.items() if key != "$schema"} if isinstance(schema, dict) else schema
        errors = list(_bounded(kind)(bare, registry=Registry()).iter_errors(plain(values)))
    except SchemaError as error:
        return f'"file:///values.schema.json#" is not valid against metaschema: {error.message}\n'
    except ValueError as error:
        return f"{error}\n"
    except Unresolvable as error:
        if "//" in error.ref:
            raise Refused(f"fetching {error.ref} is not simulated here: the playground has no internet") from None
        raise HelmError(f'json-pointer in "file:///values.schema.json#{error.ref}" not found') from None
    except RecursionError:
        raise past_limit("nesting in a values schema") from None
    errors.sort(key=lambda error: (list(map(str, error.absolute_path)), error.validator != "required"))
    return "".join(f"{line}\n" for line in dict.fromkeys(line for error in errors for line in _error_lines(error)))


def _bounded(kind: Any) -> Any:
    checks = 0

    def counted(check: Any) -> Any:
        def run(*args: Any) -> Any:
            nonlocal checks
            if (checks := checks + 1) > MAX_CHECKS:
                raise past_limit(f"{MAX_CHECKS} checks in a values schema")
            return check(*args)

        return run

    def pattern(_: Any, wanted: str, value: Any, __: Any) -> Iterator[ValidationError]:
        if isinstance(value, str) and not goregexp.compile(wanted).matches(value):
            yield ValidationError(wanted)

    keywords = {**kind.VALIDATORS, "pattern": pattern}
    return validators.extend(kind, {name: counted(check) for name, check in keywords.items()})


def _error_lines(error: ValidationError) -> Iterator[str]:
    yield f"- at '{''.join(f'/{step}' for step in error.absolute_path)}': {_message(error)}"
    yield from (f"  {line}" for cause in error.context or () for line in _error_lines(cause))


def _message(error: ValidationError) -> str:
    def listed(items: Any) -> str:
        return ", ".join(f"'{item}'" if isinstance(item, str) else marshal(item) for item in items)

    keyword: Any = error.validator
    wanted: Any = error.validator_value
    value: Any = error.instance
    schema: Any = error.schema
    match keyword:
        case "type":
            names = sorted([wanted] if isinstance(wanted, str) else wanted, key=_TYPE_ORDER.index)
            return f"got {_TYPES.get(type(value), 'number')}, want {' or '.join(names)}"
        case "required":
            missing = [name for name in wanted if name not in value]
            return f"missing propert{'ies' if missing[1:] else 'y'} {listed(missing)}"
        case "additionalProperties":
            extra = (key for key in value if key not in schema.get("properties", ()))
            return f"additional properties {listed(extra)} not allowed"
        case "enum" if len(wanted) > 1:
            return f"value must be one of {listed(wanted)}"
        case "enum" | "const":
            return f"value must be {listed(wanted if keyword == 'enum' else [wanted])}"
        case "pattern":
            return f"{listed([value])} does not match pattern {listed([wanted])}"
        case "oneOf" if error.context:
            return "'oneOf' failed, none matched"
    if keyword in _SIZES or keyword in _BOUNDS:
        return f"{keyword}: got {len(value) if keyword in _SIZES else value:,}, want {wanted:,}"
    return f"'{keyword}' failed" if keyword else "false schema"
