"""Sprig's functions and Helm's own. None reaches the host's clock, entropy, environment or network."""

import base64
import hashlib
import re
import tomllib
from collections.abc import Callable
from datetime import datetime
from functools import cache, partial, wraps
from typing import Any

from gotpl.funcs.sprig import dates, text_func_map
from gotpl.runtime.results import unwrap_function_result

from playground.limits import Limits
from playground.machinery.dice import Dice
from playground.machinery.go.golang import json_type, quote
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.manifests.json import load_json
from playground.programs.helm.data import (
    Int64,
    Strings,
    as_json,
    as_yaml,
    kind_of,
    plain,
    read_yaml,
    show,
    type_of,
    with_floats,
)
from playground.programs.helm.errors import HelmError, Refused
from playground.programs.helm.templates.built_in import BUILT_IN
from playground.programs.helm.templates.objects import Time
from playground.programs.helm.templates.toml import to_toml

Function = Callable[..., Any]
_RESULT_TYPES: dict[Function, str] = {
    Int64: "add add1 sub mul div mod max min biggest int64 toDecimal",
    Strings: "splitList keys sortAlpha toStrings regexSplit mustRegexSplit",
}
_UNSIMULATED = """bcrypt htpasswd encryptAES decryptAES buildCustomCert genPrivateKey genCA genCAWithKey genSignedCert
    genSignedCertWithKey genSelfSignedCert genSelfSignedCertWithKey"""


def template_functions(limits: Limits, now_ms: int, dice: Dice) -> dict[str, Function]:
    def clock() -> datetime:
        return Time.at(now_ms)

    def entropy(count: int) -> bytes:
        return bytes(dice.below(256) for _ in range(count))

    functions = text_func_map(clock=clock, entropy=entropy, randbelow=dice.below, environ={})
    del functions["env"], functions["expandenv"]
    return {
        **functions,
        **_replaced(),
        "now": partial(_now, clock=clock),
        "date": partial(_date, clock=clock),
        "fromYaml": partial(_from_yaml, limits=limits, wanted=dict),
        "fromYamlArray": partial(_from_yaml, limits=limits, wanted=list),
        "fromJson": partial(_from_json, limits=limits, wanted=dict),
        "fromJsonArray": partial(_from_json, limits=limits, wanted=list),
        "mustFromJson": partial(_must_from_json, limits=limits),
    }


@cache
def _replaced() -> dict[str, Function]:
    sprig = text_func_map()
    return {
        **BUILT_IN,
        **{name: _typed(sprig[name], type_) for type_, names in _RESULT_TYPES.items() for name in names.split()},
        **{name: _refusing(name) for name in _UNSIMULATED.split()},
        **{f"{name}sum": _digest(name) for name in ("sha1", "sha256", "sha512")},
        **dict.fromkeys(("toYaml", "mustToYaml"), lambda value: as_yaml(value).removesuffix("\n")),
        **dict.fromkeys(("toJson", "mustToJson"), lambda value: as_json(value)),
        **dict.fromkeys(("toPrettyJson", "mustToPrettyJson"), lambda value: as_json(value, 2)),
        **dict.fromkeys(("toRawJson", "mustToRawJson"), _to_raw_json),
        **dict.fromkeys(("toToml", "mustToToml"), to_toml),
        **dict.fromkeys(("typeIs", "typeIsLike"), _type_is),
        "toYamlPretty": lambda value: "\n".join(_pretty_lines(plain(value))),
        "fromToml": _from_toml,
        "typeOf": type_of,
        "kindOf": kind_of,
        "kindIs": _kind_is,
        "toString": _to_string,
        "quote": lambda *values: " ".join(quote(_to_string(each)) for each in values if each is not None),
        "squote": lambda *values: " ".join(f"'{show(each)}'" for each in values if each is not None),
        "b64enc": _base64,
        "getHostByName": lambda name: "",
    }


def _typed(function: Function, result_type: Function) -> Function:
    return wraps(function)(lambda *args: result_type(unwrap_function_result(function(*args))))


def _refusing(name: str) -> Function:
    def refuse(*_: Any) -> None:
        raise Refused(f"the template function {name} is not simulated here")

    return refuse


def _digest(name: str) -> Function:
    def digest(text: str) -> str:
        return hashlib.new(name, text.encode(errors="surrogateescape")).hexdigest()

    return digest


def _base64(text: str) -> str:
    return base64.b64encode(text.encode(errors="surrogateescape")).decode()


def _now(*, clock: Callable[[], datetime]) -> datetime:
    return clock()


def _date(layout: str, when: Any, *, clock: Callable[[], datetime]) -> str:
    """The sandbox's time zone is UTC, whatever the server's is."""
    return dates.date_in_zone(layout, when, "UTC", clock=clock)


def _to_string(value: Any) -> str:
    return value.decode(errors="surrogateescape") if isinstance(value, bytes) else show(value)


def _type_is(name: str, value: Any) -> bool:
    return type_of(value) == name


def _kind_is(name: str, value: Any) -> bool:
    return kind_of(value) == name


def _to_raw_json(value: Any) -> str:
    return re.sub(r"\\\\|\\u00(3c|3e|26)", lambda it: chr(int(it[1], 16)) if it[1] else it[0], as_json(value))


def _pretty_lines(value: Any) -> list[str]:
    """Lists are indented below their keys."""
    if not value or not isinstance(value, dict | list):
        return to_yaml(value).removesuffix("\n").split("\n")
    lines = []
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if not item or not isinstance(item, dict | list):
            lines += to_yaml({key: item} if isinstance(value, dict) else [item]).removesuffix("\n").split("\n")
        elif isinstance(value, dict):
            lines += [f"{_pretty_lines(key)[0]}:", *(f"  {line}" for line in _pretty_lines(item))]
        else:
            lines += [("  " if index else "- ") + line for index, line in enumerate(_pretty_lines(item))]
    return lines


def _failure(problem: str, wanted: type) -> Any:
    """Helm hands the error to the template as if it were the data."""
    return {"Error": problem} if wanted is dict else [problem]


def _from_yaml(text: str, *, limits: Limits, wanted: type) -> Any:
    try:
        return with_floats(read_yaml(text, limits, wanted))
    except HelmError as error:
        return _failure(str(error), wanted)


def _must_from_json(text: str, *, limits: Limits) -> Any:
    return with_floats(load_json(text, limits))


def _from_json(text: str, *, limits: Limits, wanted: type) -> Any:
    try:
        value = _must_from_json(text, limits=limits)
    except ManifestSyntaxError as error:
        return _failure(str(error), wanted)
    if isinstance(value, wanted | None):
        return value or wanted()
    return _failure(f"json: cannot unmarshal {json_type(value)} into Go value of type {type_of(wanted())}", wanted)


def _from_toml(text: str) -> Any:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        return _failure(f"toml: {error}", dict)
