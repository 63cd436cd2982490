"""Roles and their bindings."""

from playground.cluster.apiserver.strategy import age_of, columns
from playground.cluster.kinds.shared import WithSharedObjects
from playground.machinery import field
from playground.machinery.core.well_known import RBAC_GROUP
from playground.machinery.field import Errors, each_invalid, invalid, items, required, unsupported
from playground.machinery.metadata import validate_label_selector
from playground.machinery.names import dns_subdomain_errors, path_segment_errors
from playground.machinery.objects import Json, name_of

_SUBJECT_GROUPS = {"ServiceAccount": "", "User": RBAC_GROUP, "Group": RBAC_GROUP}


class Role(WithSharedObjects):
    columns = columns("NAME", "CREATED AT")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), obj["metadata"]["creationTimestamp"]]

    def name_errors(self, name: str) -> list[str]:
        return path_segment_errors(name)

    def set_defaults(self, obj: Json) -> None:
        obj["rules"] = obj.get("rules") or None

    def validate(self, obj: Json) -> Errors:
        for index, rule in enumerate(obj["rules"] or ()):
            yield from self._validate_rule(rule, f"rules[{index}]")

    def _validate_rule(self, rule: Json, path: str) -> Errors:
        if not rule["verbs"]:
            yield required(f"{path}.verbs", "verbs must contain at least one value")
        if urls := rule.get("nonResourceURLs"):
            at = f"{path}.nonResourceURLs"
            if self.resource.namespaced:
                yield invalid(at, urls, "namespaced rules cannot apply to non-resource URLs")
            if rule.keys() & {"apiGroups", "resources", "resourceNames"}:
                yield invalid(at, urls, "rules cannot apply to both regular resources and non-resource URLs")
            return
        for key, what in (("apiGroups", "api group"), ("resources", "resource")):
            if key not in rule:
                yield required(f"{path}.{key}", f"resource rules must supply at least one {what}")


class ClusterRole(Role):
    def validate(self, obj: Json) -> Errors:
        yield from super().validate(obj)
        if (rule := obj.get("aggregationRule")) is None:
            return
        if not rule:
            why = "at least one clusterRoleSelector required if aggregationRule is non-nil"
            yield required("aggregationRule.clusterRoleSelectors", why)
        for selector, at in items(rule, "clusterRoleSelectors", "aggregationRule"):
            yield from validate_label_selector(selector, at)


class RoleBinding(WithSharedObjects):
    columns = columns("NAME", "ROLE", "AGE", wide=("USERS", "GROUPS", "SERVICEACCOUNTS"))

    def row(self, obj: Json, now_ms: int) -> list[str]:
        names: dict[str, list[str]] = {"User": [], "Group": [], "ServiceAccount": []}
        for subject in obj.get("subjects", ()):
            prefix = f"{subject.get('namespace', '')}/" if subject["kind"] == "ServiceAccount" else ""
            names[subject["kind"]].append(prefix + subject["name"])
        role = f"{obj['roleRef']['kind']}/{obj['roleRef']['name']}"
        return [name_of(obj), role, age_of(obj, now_ms), *map(", ".join, names.values())]

    def name_errors(self, name: str) -> list[str]:
        return path_segment_errors(name)

    def set_defaults(self, obj: Json) -> None:
        obj["roleRef"]["apiGroup"] = obj["roleRef"].get("apiGroup") or RBAC_GROUP
        for subject in obj.get("subjects", ()):
            if not subject.get("apiGroup"):
                subject.pop("apiGroup", None)
                if group := _SUBJECT_GROUPS.get(subject["kind"]):
                    subject["apiGroup"] = group

    def validate(self, obj: Json) -> Errors:
        reference = obj["roleRef"]
        yield from field.one_of("roleRef.apiGroup", reference["apiGroup"], [RBAC_GROUP])
        kinds = ["Role", "ClusterRole"] if self.resource.namespaced else ["ClusterRole"]
        yield from field.one_of("roleRef.kind", reference["kind"], kinds)
        if not reference["name"]:
            yield required("roleRef.name")
        yield from each_invalid("roleRef.name", reference["name"], path_segment_errors(reference["name"]))
        for index, subject in enumerate(obj.get("subjects", ())):
            yield from self._validate_subject(subject, f"subjects[{index}]")

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from self.validate(obj)
        if (reference := obj["roleRef"]) != old["roleRef"]:
            shown = {"APIGroup": reference["apiGroup"], "Kind": reference["kind"], "Name": reference["name"]}
            yield invalid("roleRef", shown, "cannot change roleRef")

    def _validate_subject(self, subject: Json, path: str) -> Errors:
        kind, name = subject["kind"], subject["name"]
        if not name:
            yield required(f"{path}.name")
        if kind not in _SUBJECT_GROUPS:
            yield unsupported(f"{path}.kind", kind, _SUBJECT_GROUPS)
            return
        if kind == "ServiceAccount" and name:
            yield from each_invalid(f"{path}.name", name, dns_subdomain_errors(name))
        yield from field.one_of(f"{path}.apiGroup", subject.get("apiGroup"), [_SUBJECT_GROUPS[kind]])
        if kind == "ServiceAccount" and not self.resource.namespaced and "namespace" not in subject:
            yield required(f"{path}.namespace")


class ClusterRoleBinding(RoleBinding):
    pass
