"""The fields that say which requests a webhook or a policy is about: their defaults and validation."""

from playground.machinery import field
from playground.machinery.field import Errors, invalid, items, required
from playground.machinery.metadata import validate_label_selector
from playground.machinery.objects import Json

_OPERATIONS = ("*", "CONNECT", "CREATE", "DELETE", "UPDATE")
_RULE_LISTS = ("rules", "resourceRules", "excludeResourceRules")
_SELECTORS = ("namespaceSelector", "objectSelector")


def set_match_defaults(match: Json) -> None:
    match.setdefault("matchPolicy", "Equivalent")
    for key in _SELECTORS:
        match.setdefault(key, {})
    for key in _RULE_LISTS:
        for rule in match.get(key, ()):
            rule.setdefault("scope", "*")


def validate_selectors(match: Json, path: str) -> Errors:
    yield from field.one_of(f"{path}.matchPolicy", match["matchPolicy"], ("Equivalent", "Exact"))
    for key in _SELECTORS:
        yield from validate_label_selector(match[key], f"{path}.{key}")


def validate_rules(match: Json, path: str) -> Errors:
    for name in _RULE_LISTS:
        for rule, at in items(match, name, path):
            for key, what in (
                ("operations", "operations"),
                ("apiGroups", "API groups"),
                ("apiVersions", "API versions"),
            ):
                if key not in rule:
                    yield required(f"{at}.{key}")
                elif "*" in rule[key] and len(rule[key]) > 1:
                    yield invalid(f"{at}.{key}", rule[key], f"if '*' is present, must not specify other {what}")
                for operation, operation_at in items(rule, key, at) if key == "operations" else ():
                    yield from field.one_of(operation_at, operation, _OPERATIONS)
            if "resources" not in rule:
                yield required(f"{at}.resources")
            yield from field.one_of(f"{at}.scope", rule["scope"], ("*", "Cluster", "Namespaced"))
