"""The syntax of names, keys and values. Each check returns what is wrong, in Kubernetes' words."""

import re

_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_ALPHANUMERIC_ENDS = "must start and end with an alphanumeric character"


class _Syntax:
    def __init__(self, pattern: str, rule: str, *examples: str) -> None:
        self._pattern = re.compile(pattern)
        shown = " or ".join(f"'{example}', " for example in examples)
        self._message = f"{rule} (e.g. {shown}regex used for validation is '{pattern}')"

    def errors(self, text: str) -> list[str]:
        return [] if self._pattern.fullmatch(text) else [self._message]


_DNS_LABEL = _Syntax(
    _LABEL,
    f"a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and {_ALPHANUMERIC_ENDS}",
    "my-name",
    "123-abc",
)
_DNS_SUBDOMAIN = _Syntax(
    rf"{_LABEL}(\.{_LABEL})*",
    "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', "
    f"and {_ALPHANUMERIC_ENDS}",
    "example.com",
)
_DNS_1035_LABEL = _Syntax(
    "[a-z]([-a-z0-9]*[a-z0-9])?",
    "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, "
    "and end with an alphanumeric character",
    "my-name",
    "abc-123",
)
_WILDCARD_DOMAIN = _Syntax(
    rf"\*\.{_LABEL}(\.{_LABEL})*",
    "a wildcard DNS-1123 subdomain must start with '*.', followed by a valid DNS subdomain, which must consist of "
    "lower case alphanumeric characters, '-' or '.' and end with an alphanumeric character",
    "*.example.com",
)
_SEARCH_DOMAIN = _Syntax(
    rf"_?{_LABEL}(\._?{_LABEL})*",
    "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '_', '-' or '.', "
    f"and {_ALPHANUMERIC_ENDS}",
    "example.com",
)
_QUALIFIED_NAME = _Syntax(
    "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]",
    f"must consist of alphanumeric characters, '-', '_' or '.', and {_ALPHANUMERIC_ENDS}",
    "MyName",
    "my.name",
    "123-abc",
)
_LABEL_VALUE = _Syntax(
    "(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?",
    "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', "
    f"and {_ALPHANUMERIC_ENDS}",
    "MyValue",
    "my_value",
    "12345",
)
_CONFIG_KEY = _Syntax(
    "[-._a-zA-Z0-9]+",
    "a valid config key must consist of alphanumeric characters, '-', '_' or '.'",
    "key.name",
    "KEY_NAME",
    "key-name",
)
_PERCENT = _Syntax("[0-9]+%", "a valid percent string must be a numeric string followed by an ending '%'", "1%", "93%")
_HTTP_HEADER = _Syntax(
    "[-A-Za-z0-9]+", "a valid HTTP header must consist of alphanumeric characters or '-'", "X-Header-Name"
)

percent_errors = _PERCENT.errors
http_header_errors = _HTTP_HEADER.errors


def dns_label_errors(text: str) -> list[str]:
    errors = _DNS_LABEL.errors(text)
    if errors and not _DNS_SUBDOMAIN.errors(text):
        errors = ["must not contain dots"]
    return _length_errors(text, 63) + errors


def dns_1035_label_errors(text: str) -> list[str]:
    return _length_errors(text, 63) + _DNS_1035_LABEL.errors(text)


def dns_subdomain_errors(text: str) -> list[str]:
    return _length_errors(text, 253) + _DNS_SUBDOMAIN.errors(text)


def wildcard_domain_errors(text: str) -> list[str]:
    return _length_errors(text, 253) + _WILDCARD_DOMAIN.errors(text)


def search_domain_errors(text: str) -> list[str]:
    return _length_errors(text, 253) + _SEARCH_DOMAIN.errors(text)


def qualified_name_errors(text: str) -> list[str]:
    *prefixes, name = text.split("/")
    if len(prefixes) > 1:
        rule = _QUALIFIED_NAME.errors(text)[0]
        return [f"a qualified name {rule} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')"]
    errors = []
    for prefix in prefixes:
        errors += [f"prefix part {e}" for e in (dns_subdomain_errors(prefix) if prefix else ["must be non-empty"])]
    size_errors = _length_errors(name, 63) if name else ["must be non-empty"]
    return errors + [f"name part {error}" for error in size_errors + _QUALIFIED_NAME.errors(name)]


def label_value_errors(text: str) -> list[str]:
    return _length_errors(text, 63) + _LABEL_VALUE.errors(text)


def config_key_errors(text: str) -> list[str]:
    errors = _length_errors(text, 253) + _CONFIG_KEY.errors(text)
    if text in (".", ".."):
        return [*errors, f"must not be '{text}'"]
    return [*errors, "must not start with '..'"] if text.startswith("..") else errors


def env_name_errors(text: str) -> list[str]:
    if text.isascii() and text.isprintable() and "=" not in text:
        return []
    return ["a valid environment variable name must consist only of printable ASCII characters other than '='"]


def path_segment_errors(text: str) -> list[str]:
    if text in (".", ".."):
        return [f"may not be '{text}'"]
    return [f"may not contain '{char}'" for char in "/%" if char in text]


def port_name_errors(text: str) -> list[str]:
    rules = {
        "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)": re.fullmatch("[-a-z0-9]+", text),
        "must contain at least one letter (a-z)": re.search("[a-z]", text),
        "must not contain consecutive hyphens": "--" not in text,
        "must not begin or end with a hyphen": text == text.strip("-"),
    }
    return _length_errors(text, 15) + [rule for rule, kept in rules.items() if not kept]


def range_errors(number: int, low: int, high: int) -> list[str]:
    return [] if low <= number <= high else [f"must be between {low} and {high}, inclusive"]


def port_errors(port: int | str) -> list[str]:
    return port_name_errors(port) if isinstance(port, str) else range_errors(port, 1, 65535)


def _length_errors(text: str, limit: int) -> list[str]:
    return [f"must be no more than {limit} characters"] if len(text) > limit else []
