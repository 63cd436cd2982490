"""`kubectl describe` for roles and their bindings"""

from collections.abc import Iterable

from playground.machinery.go.golang import format_value
from playground.machinery.objects import Json, name_of
from playground.machinery.policy_rules import compact, permissions_of
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import Lines, table

RULE_HEADERS = ("Resources", "Non-Resource URLs", "Resource Names", "Verbs")
_RULE_FIELDS = ("verbs", "apiGroups", "resources", "resourceNames", "nonResourceURLs")


def role(obj: Json, surroundings: Surroundings) -> Lines:
    yield f"Name:\t{name_of(obj)}"
    yield from text.labels_and_annotations(obj)
    yield "PolicyRule:"
    yield from table(*RULE_HEADERS, rows=rule_rows(obj["rules"] or ()))


def binding(obj: Json, surroundings: Surroundings) -> Lines:
    yield f"Name:\t{name_of(obj)}"
    yield from text.labels_and_annotations(obj)
    yield from ("Role:", f"  Kind:\t{obj['roleRef']['kind']}", f"  Name:\t{obj['roleRef']['name']}", "Subjects:")
    rows = ((each["kind"], each["name"], each.get("namespace", "")) for each in obj.get("subjects", ()))
    yield from table("Kind", "Name", "Namespace", rows=rows)


def rule_rows(rules: Iterable[Json]) -> list[list[str]]:
    ordered = sorted(compact(permissions_of(rules)), key=lambda rule: _cells(rule, _RULE_FIELDS))
    return [[_resource(rule), *_cells(rule, ("nonResourceURLs", "resourceNames", "verbs"))] for rule in ordered]


def _cells(rule: Json, fields: Iterable[str]) -> list[str]:
    return [format_value(rule.get(field, [])) for field in fields]


def _resource(rule: Json) -> str:
    if "resources" not in rule:
        return ""
    (plural, slash, subresource), group = rule["resources"][0].partition("/"), rule["apiGroups"][0]
    return f"{plural}{'.' if group else ''}{group}{slash}{subresource}"
