"""The libraries that Kubernetes adds to CEL: strings, lists, sets, patterns, URLs, addresses, quantities and more."""

import ipaddress
import re
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

from playground.machinery import names
from playground.machinery.cel.overloads import define
from playground.machinery.cel.standard import checked_int, pattern, to_string
from playground.machinery.cel.values import NONE, Budget, EvaluationError, Opaque, contains, some, type_name
from playground.machinery.quantity import QuantityError, parse_quantity

_QUANTITY, _URL, _SEMVER, _FORMAT = (f"kubernetes.{each}" for each in ("Quantity", "URL", "Semver", "NamedFormat"))
_VERSION = re.compile(r"(0|[1-9]\d{0,17})\.(0|[1-9]\d{0,17})\.(0|[1-9]\d{0,17})(?:-([\w.-]{1,200}))?(?:\+[\w.-]+)?")
_FORMATS = {
    "dns1123Label": names.dns_label_errors,
    "dns1123Subdomain": names.dns_subdomain_errors,
    "dns1035Label": names.dns_1035_label_errors,
    "qualifiedName": names.qualified_name_errors,
    "labelValue": names.label_value_errors,
}


def _substring(text: str, start: int, end: int | None = None) -> str:
    end = len(text) if end is None else end
    if start > end >= 0 and start <= len(text) and end != len(text):
        raise EvaluationError(f"invalid substring range. start: {start}, end: {end}")
    for index in (start, end):
        if not 0 <= index <= len(text):
            raise EvaluationError(f"index out of range: {index}")
    return text[start:end]


def _replace(budget: Budget, text: str, old: str, new: str, count: int = -1) -> str:
    budget.spend((len(text) + text.count(old) * len(new)) // 10)
    return text.replace(old, new, count)


def _split(budget: Budget, text: str, separator: str, count: int = -1) -> list[str]:
    budget.spend(len(text) // 5)
    if not separator:
        return [*text[: count - 1], text[count - 1 :]] if 0 < count < len(text) else list(text) if count else []
    return text.split(separator, max(count - 1, -1)) if count else []


def _join(budget: Budget, items: list[Any], separator: str = "") -> str:
    if not all(isinstance(item, str) for item in items):
        raise EvaluationError("no such overload")
    budget.spend(sum(len(item) + len(separator) + 1 for item in items) // 5)
    return separator.join(items)


def _shown(budget: Budget, value: Any, *, nested: bool = False) -> str:
    budget.spend(1 + (len(value) // 10 if isinstance(value, str | bytes) else 0))
    show = partial(_shown, budget, nested=True)
    if isinstance(value, list):
        return f"[{', '.join(map(show, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(sorted(f"{show(key)}:{show(value[key])}" for key in value)) + "}"
    if type_name(value) == "optional_type":
        raise EvaluationError("error during formatting: string clause cannot be used on an optional")
    return "null" if value is None else f'"{value}"' if nested and isinstance(value, str) else to_string(value)


def _format(budget: Budget, text: str, values: list[Any]) -> str:
    remaining = list(enumerate(values))[::-1]

    def clause(found: re.Match[str]) -> str:
        if (verb := found[2]) == "%":
            return "%"
        if not remaining:
            raise EvaluationError(f"index {len(values)} out of range")
        _, value = remaining.pop()
        if verb == "s":
            return _shown(budget, value)
        if verb in "fe" and type_name(value) == "double":
            return format(value, f"{found[1] or '.6'}{verb}")
        if verb in "dxXob" and type_name(value) in ("int", "uint"):
            return format(value, verb)
        raise EvaluationError(f"error during formatting: %{verb} cannot be used on {type_name(value)}")

    budget.spend(len(text))
    return re.sub(r"%(\.\d\d?)?(.)", clause, text)


def _ordered(compute: Callable[[list[Any]], Any], budget: Budget, items: list[Any]) -> Any:
    budget.spend(len(items))
    kinds = {"int" if kind in ("uint", "double") else kind for kind in map(type_name, items)}
    if len(kinds) > 1 or not kinds <= {"int", "string", "bytes", "bool", "duration", "timestamp"}:
        raise EvaluationError("no such overload")
    if not items and compute in (min, max):
        raise EvaluationError(f"{compute.__name__} called on empty list")
    return compute(items)


def _sum(items: list[Any]) -> Any:
    if items and type_name(items[0]) == "duration":
        return Opaque("duration", sum(item.value for item in items))
    if not all(isinstance(item, int | float) for item in items):
        raise EvaluationError("no such overload")
    return total if isinstance(total := sum(items), float) else checked_int(total)


def _positions(budget: Budget, items: list[Any], wanted: Any) -> list[int]:
    return [index for index, item in enumerate(items) if contains(budget, [item], wanted)] or [-1]


def _includes(budget: Budget, items: list[Any], others: list[Any]) -> bool:
    return all(contains(budget, items, other) for other in others)


def _find_all(budget: Budget, text: str, source: str, count: int = -1) -> list[str]:
    found = []
    for each in islice(pattern(budget, text, source).finditer(text), None if count < 0 else count):
        budget.spend(10)
        found.append(each.group())
    return found


def _find(budget: Budget, text: str, source: str) -> str:
    return "".join(_find_all(budget, text, source, 1))


def _quantity(text: str) -> Opaque:
    try:
        return Opaque(_QUANTITY, parse_quantity(text))
    except QuantityError as error:
        raise EvaluationError(str(error)) from None


def _as_integer(quantity: Opaque) -> int:
    if quantity.value.denominator != 1 or abs(quantity.value) >= 2**63:
        raise EvaluationError("cannot convert value to integer")
    return int(quantity.value)


def _url(text: str) -> Opaque:
    try:
        parts = urlsplit(text)
        if (parts.scheme or text.startswith("/")) and " " not in parts.netloc and parts.port != -1:
            return Opaque(_URL, parts)
    except ValueError:
        pass
    raise EvaluationError(f'URL parse error during conversion from string: parse "{text}": invalid URI for request')


def _ip(text: str) -> Opaque:
    try:
        return Opaque("net.IP", ipaddress.ip_address(text))
    except ValueError:
        why = f'ParseAddr("{text}"): unable to parse IP'
        raise EvaluationError(f'IP Address "{text}" parse error during conversion from string: {why}') from None


def _cidr(text: str) -> Opaque:
    try:
        if re.search(r"/\d+$", text):
            return Opaque("net.CIDR", ipaddress.ip_interface(text))
    except ValueError:
        pass
    why = f"netip.ParsePrefix(\"{text}\"): no '/'"
    raise EvaluationError(f"network address parse error during conversion from string: {why}")


def _holds(parse: Callable[[str], Opaque], outer: Opaque, inner: Opaque | str) -> bool:
    network = ipaddress.ip_interface((parse(inner) if isinstance(inner, str) else inner).value).network
    return bool(network.version == outer.value.version and network.subnet_of(outer.value.network))


def _semver(text: str, normalize: bool = False) -> Opaque:
    if normalize and (short := re.fullmatch(r"v?(\d{1,18})(?:\.(\d{1,18}))?(?:\.(\d{1,18})(.*))?", text)):
        text = ".".join(str(int(part or 0)) for part in short.groups()[:3]) + (short[4] or "")
    if not (found := _VERSION.fullmatch(text)):
        raise EvaluationError("No Major.Minor.Patch elements found")
    early = [(0, int(part), "") if part.isdecimal() else (1, 0, part) for part in (found[4] or "").split(".")]
    return Opaque(_SEMVER, (*map(int, found.groups()[:3]), found[4] is None, early))


def _succeeds(parse: Callable[..., Any], *args: Any) -> bool:
    try:
        parse(*args)
    except EvaluationError:
        return False
    return True


def _define_strings() -> None:
    define(".charAt", "string int -> string", lambda text, at: _substring(text, at)[:1])
    define(".lowerAscii", "string -> string", lambda text: text.encode().lower().decode())
    define(".upperAscii", "string -> string", lambda text: text.encode().upper().decode())
    define(".trim", "string -> string", str.strip)
    define(".format", "string list(dyn) -> string", _format, takes_budget=True)
    for more in ("", "int"):
        define(".indexOf", f"string string {more} -> int", str.find)
        define(".substring", f"string int {more} -> string", _substring)
        define(".replace", f"string string string {more} -> string", _replace, takes_budget=True)
        define(".split", f"string string {more} -> list(string)", _split, takes_budget=True)
        define(".findAll", f"string string {more} -> list(string)", _find_all, takes_budget=True)
    define(".lastIndexOf", "string string -> int", str.rfind)
    define(".lastIndexOf", "string string int -> int", lambda text, part, end: text.rfind(part, 0, end + len(part)))
    define(".find", "string string -> string", _find, takes_budget=True)
    for more in ("", "string"):
        define(".join", f"list(string) {more} -> string", _join, takes_budget=True)
    for name, errors in _FORMATS.items():
        define(f"format.{name}", f"-> {_FORMAT}", partial(Opaque, _FORMAT, errors))
    define(
        "format.named",
        f"string -> optional_type({_FORMAT})",
        lambda name: some(Opaque(_FORMAT, _FORMATS[name])) if name in _FORMATS else NONE,
    )
    define(
        ".validate",
        f"{_FORMAT} string -> optional_type(list(string))",
        lambda form, text: some(errors) if (errors := form.value(text)) else NONE,
    )


def _define_lists() -> None:
    paying = partial(define, takes_budget=True)
    reducers: dict[str, Callable[[list[Any]], Any]] = {".min": min, ".max": max, ".sum": _sum}
    for name, compute in reducers.items():
        paying(name, "list(T) -> T", partial(_ordered, compute))
    paying(".isSorted", "list(T) -> bool", partial(_ordered, lambda items: items == sorted(items)))
    paying(".indexOf", "list(T) T -> int", lambda *args: _positions(*args)[0])
    paying(".lastIndexOf", "list(T) T -> int", lambda *args: _positions(*args)[-1])
    two = "list(T) list(T) -> bool"
    paying("sets.contains", two, _includes)
    paying("sets.equivalent", two, lambda budget, a, b: _includes(budget, a, b) and _includes(budget, b, a))
    paying("sets.intersects", two, lambda budget, a, b: any(contains(budget, a, each) for each in b))


def _define_amounts() -> None:
    define("quantity", f"string -> {_QUANTITY}", _quantity)
    define("isQuantity", "string -> bool", partial(_succeeds, _quantity))
    define(".isInteger", f"{_QUANTITY} -> bool", partial(_succeeds, _as_integer))
    define(".asInteger", f"{_QUANTITY} -> int", _as_integer)
    define(".asApproximateFloat", f"{_QUANTITY} -> double", lambda it: float(it.value))
    define("sign .sign", f"{_QUANTITY} -> int", lambda it: (it.value > 0) - (it.value < 0))
    for other in (_QUANTITY, "int"):
        signature = f"{_QUANTITY} {other} -> {_QUANTITY}"
        define(".add", signature, lambda a, b: Opaque(_QUANTITY, a.value + getattr(b, "value", b)))
        define(".sub", signature, lambda a, b: Opaque(_QUANTITY, a.value - getattr(b, "value", b)))
    for more in ("", "bool"):
        define("semver", f"string {more} -> {_SEMVER}", _semver)
        define("isSemver", f"string {more} -> bool", partial(_succeeds, _semver))
    for index, name in enumerate(("major", "minor", "patch")):
        define(f".{name}", f"{_SEMVER} -> int", lambda it, index=index: it.value[index])
    for each in (_QUANTITY, _SEMVER):
        define(".isLessThan", f"{each} {each} -> bool", lambda a, b: a < b)
        define(".isGreaterThan", f"{each} {each} -> bool", lambda a, b: a > b)
        define(".compareTo", f"{each} {each} -> int", lambda a, b: (a > b) - (a < b))


def _define_addresses() -> None:
    for name, test, result, parse in (
        ("url", "isURL", _URL, _url),
        ("ip", "isIP", "net.IP", _ip),
        ("cidr", "isCIDR", "net.CIDR", _cidr),
    ):
        define(name, f"string -> {result}", parse)
        define(test, "string -> bool", partial(_succeeds, parse))
    define(".getScheme", f"{_URL} -> string", lambda url: url.value.scheme)
    define(".getHost", f"{_URL} -> string", lambda url: url.value.netloc.rpartition("@")[2])
    define(".getHostname", f"{_URL} -> string", lambda url: url.value.hostname or "")
    define(".getPort", f"{_URL} -> string", lambda url: str(url.value.port or ""))
    define(".getEscapedPath", f"{_URL} -> string", lambda url: quote(url.value.path, safe="/%$&+,:;=@"))
    define(".getQuery", f"{_URL} -> map(string,list(string))", lambda url: parse_qs(url.value.query, True))
    define("ip.isCanonical", "string -> bool", lambda text: str(_ip(text).value) == text)
    define(".family", "net.IP -> int", lambda ip: ip.value.version)
    define(".isUnspecified", "net.IP -> bool", lambda ip: ip.value.is_unspecified)
    define(".isLoopback", "net.IP -> bool", lambda ip: ip.value.is_loopback)
    define(".isLinkLocalUnicast", "net.IP -> bool", lambda ip: ip.value.is_link_local)
    define(".isLinkLocalMulticast", "net.IP -> bool", lambda ip: str(ip.value).startswith(("224.0.0.", "ff02:")))
    special = ("is_unspecified", "is_loopback", "is_link_local", "is_multicast")
    define(".isGlobalUnicast", "net.IP -> bool", lambda ip: not any(getattr(ip.value, each) for each in special))
    for name, own, parse in ((".containsIP", "net.IP", _ip), (".containsCIDR", "net.CIDR", _cidr)):
        for other in (own, "string"):
            define(name, f"net.CIDR {other} -> bool", partial(_holds, parse))
    define(".ip", "net.CIDR -> net.IP", lambda cidr: Opaque("net.IP", cidr.value.ip))
    define(".masked", "net.CIDR -> net.CIDR", lambda cidr: _cidr(str(cidr.value.network)))
    define(".prefixLength", "net.CIDR -> int", lambda cidr: cidr.value.network.prefixlen)


def _narrowed(result: str, key: str, check: Opaque, value: str) -> Opaque:
    decide, request = check.value
    return Opaque(result, (decide, request | {key: value}))


def _define_authorizer() -> None:
    """Its value is a function that decides, and the request as far as it is known."""
    root, group, resource, path, decision = (
        f"kubernetes.authorization.{each}"
        for each in ("Authorizer", "GroupCheck", "ResourceCheck", "PathCheck", "Decision")
    )
    steps = [(root, "group", group), (root, "path", path), (group, "resource", resource)]
    for source, key, result in steps + [(resource, key, resource) for key in ("subresource", "namespace", "name")]:
        define(f".{key}", f"{source} string -> {result}", partial(_narrowed, result, key))
    for source in (resource, path):
        define(".check", f"{source} string -> {decision}", partial(_narrowed, decision, "verb"))
    define(".allowed", f"{decision} -> bool", lambda it: it.value[0](it.value[1]))
    define(".errored", f"{decision} -> bool", lambda it: False)


def define_libraries() -> None:
    _define_strings()
    _define_lists()
    _define_amounts()
    _define_addresses()
    _define_authorizer()
