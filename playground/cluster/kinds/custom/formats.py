"""The formats of strings that the API server checks. It ignores any other."""

import re
from collections.abc import Callable
from datetime import date

from playground.machinery.addresses import parse_cidr, parse_ip
from playground.machinery.names import dns_label_errors, dns_subdomain_errors

_TIME = re.compile(r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?(z|[-+]\d\d:\d\d)")
_UUID = "[0-9a-f]{8}-?[0-9a-f]{4}-?VERSION[0-9a-f]{3}-?[0-9a-f]{4}-?[0-9a-f]{12}"
_PATTERNS = {
    "bsonobjectid": "[0-9a-f]{24}",
    "byte": "(?:[a-z0-9+/]{4})*+(?:[a-z0-9+/]{2}==|[a-z0-9+/]{3}=)?",
    "duration": r"0|(?s:.*?)\d\s?(?:[nuµm]?s|[mhdw]).*",
    "email": r"(?:[^<>@]*<)?[^\s<>@]++@[^\s<>@]++>?",
    "hexcolor": "#?(?:[0-9a-f]{3}){1,2}",
    "hostname": r"(?=.{1,255}$)(?:(?!-)[\w-]{1,63}+(?<!-)(?:\.(?!$)|$))++",
    "mac": "[0-9a-f]{2}(?:[-:][0-9a-f]{2}){5}",
    "ssn": r"\d{3}[- ]?\d{2}[- ]?\d{4}",
    "uri": r"(?:[a-z][a-z0-9+.-]*+:|/).*",
    "uuid": _UUID.replace("VERSION", "[0-9a-f]"),
    **{f"uuid{version}": _UUID.replace("VERSION", version) for version in "345"},
}


def _is_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def _is_date_time(text: str) -> bool:
    day, _, time = text.lower().partition("t")
    return _is_date(day) and bool(_TIME.fullmatch(time))


_CHECKS: dict[str, Callable[[str], object]] = {
    "cidr": parse_cidr,
    "date": _is_date,
    "datetime": _is_date_time,
    "ipv4": lambda text: "." in text and parse_ip(text),
    "ipv6": lambda text: ":" in text and parse_ip(text),
    "k8slongname": lambda text: not dns_subdomain_errors(text),
    "k8sshortname": lambda text: not dns_label_errors(text),
}


def has_format(name: str, text: str) -> bool:
    name = name.replace("-", "")
    if name in _PATTERNS:
        return bool(re.fullmatch(_PATTERNS[name], text, re.IGNORECASE))
    return name not in _CHECKS or bool(_CHECKS[name](text))
