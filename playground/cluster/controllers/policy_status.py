"""Checks a ValidatingAdmissionPolicy's expressions against the types of the kinds that it matches."""

from collections.abc import Iterator

from playground.cluster.apiserver.registry import Kind
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.kinds.admission_registration.expressions import cel_type, scope_of, variables_of
from playground.machinery.cel.checker import compile_expression
from playground.machinery.cel.syntax import CompileError
from playground.machinery.objects import Json, key_of

_MOST_KINDS = 10


class PolicyStatusController(Controller):
    name = "validatingadmissionpolicy-status"
    watches = ("ValidatingAdmissionPolicy",)

    def keys(self, change: Change) -> Iterator[str]:
        if change.new and change.new["status"].get("observedGeneration") != change.new["metadata"]["generation"]:
            yield key_of(change.new)

    def reconcile(self, key: str) -> None:
        if policy := self.api.store.of_kind("ValidatingAdmissionPolicy").get(key):
            checking = {"expressionWarnings": list(self._warnings(policy["spec"]))}
            self.api.update_status(
                policy, {"observedGeneration": policy["metadata"]["generation"], "typeChecking": checking}
            )

    def _warnings(self, spec: Json) -> Iterator[Json]:
        scopes = {}
        for kind in self._matched(spec["matchConstraints"]["resourceRules"]):
            resource, type_ = kind.resource, cel_type(kind.schema)
            title = f"{resource.group}/{resource.version}, Kind={resource.kind}"
            scopes[title] = scope_of(variables_of(spec), "paramKind" in spec, object=type_, oldObject=type_)
        for index, check in enumerate(spec.get("validations", ())):
            for key in filter(check.get, ("expression", "messageExpression")):
                problems = []
                for title, scope in scopes.items():
                    try:
                        compile_expression(check[key], scope)
                    except CompileError as error:
                        problems.append(f"{title}: {error}\n")
                if problems:
                    yield {"fieldRef": f"spec.validations[{index}].{key}", "warning": "\n".join(problems)}

    def _matched(self, rules: list[Json]) -> list[Kind]:
        """Wildcards are not followed."""
        resources = [
            each
            for each in self.api.registry.all_versions
            for rule in rules
            if each.group in rule["apiGroups"]
            and each.version in rule["apiVersions"]
            and each.plural in rule["resources"]
        ]
        ordered = sorted(set(resources), key=lambda each: (each.group, each.version, each.kind))
        return [self.api.registry.get(each.served_id) for each in ordered[:_MOST_KINDS]]
