"""A write as webhooks and policies see it: whether their rules match it, and the variables of their expressions."""

from functools import cached_property
from typing import Any

from playground.cluster.apiserver import scale
from playground.cluster.apiserver.admission import Attributes
from playground.cluster.apiserver.reader import Reader
from playground.cluster.auth import rbac
from playground.cluster.auth.users import AUTHENTICATED, User
from playground.cluster.kinds.admission_registration.expressions import compiled
from playground.machinery.cel.evaluation import evaluate
from playground.machinery.cel.values import Budget, CostExceeded, EvaluationError, Opaque
from playground.machinery.objects import Json, labels_of, namespace_of
from playground.machinery.policy_rules import Permission
from playground.machinery.selectors import matches


class ReviewedRequest:
    def __init__(self, api: Reader, write: Attributes) -> None:
        self._api, self._write = api, write
        self.namespace = namespace_of(write.obj)
        self.budget = Budget()

    @property
    def is_exempt(self) -> bool:
        """So that a broken webhook or policy can always be removed. The kubelet only ends what was admitted."""
        request = self._write.request
        is_kubelet = not request.user and request.field_manager == "kubelet"
        return is_kubelet or self._write.resource.group == "admissionregistration.k8s.io"

    def is_selected(self, match: Json) -> bool:
        write = self._write
        labelled = write.obj if write.resource.kind_id == "Namespace" else self._namespace_object
        if labelled and not matches(match["namespaceSelector"], labels_of(labelled)):
            return False
        return any(matches(match["objectSelector"], labels_of(each)) for each in (write.obj, write.old) if each)

    def meets(self, rule: Json, match_policy: str) -> bool:
        write, resource = self._write, self._write.resource
        versions = [resource.version]
        if match_policy == "Equivalent":
            served = self._api.registry.all_versions
            versions = [each.version for each in served if each.qualified_plural == resource.qualified_plural]
        paths = (each.partition("/")[::2] for each in rule["resources"])
        return bool(
            any(name in ("*", resource.plural) and part in ("*", write.subresource) for name, part in paths)
            and {"*", write.operation.upper()} & set(rule["operations"])
            and {"*", resource.group} & set(rule["apiGroups"])
            and {"*", *versions} & set(rule["apiVersions"])
            and rule["scope"] in ("*", "Namespaced" if resource.namespaced else "Cluster")
            and write.obj["metadata"].get("name") in rule.get("resourceNames", [write.obj["metadata"].get("name")])
        )

    def meets_conditions(self, holder: Json, variables: Json) -> bool:
        """Raises EvaluationError if none is false and one cannot be evaluated."""
        failure = None
        for condition in holder.get("matchConditions", ()):
            try:
                if not self.evaluate(condition["expression"], variables, ()):
                    return False
            except EvaluationError as error:
                failure = failure or error
        if failure:
            raise failure
        return True

    def evaluate(self, source: str, variables: Json, declared: tuple[tuple[str, str], ...]) -> Any:
        self.budget.begin_expression()
        try:
            return evaluate(compiled(source, declared, "params" in variables), variables, self.budget)
        except (EvaluationError, CostExceeded) as error:
            raise EvaluationError(f"expression '{source}' resulted in error: {error}") from None

    @cached_property
    def variables(self) -> Json:
        write, resource = self._write, self._write.resource
        obj, old = (None, write.obj) if write.operation == "delete" else (write.obj, write.old)
        kind = {"group": resource.group, "version": resource.version, "kind": resource.kind}
        if write.subresource == "scale" and obj and old:
            obj, old = (scale.scale_of(self._api.registry.get(resource.served_id), each) for each in (obj, old))
            kind = {"group": "autoscaling", "version": "v1", "kind": "Scale"}
        path = {"group": resource.group, "version": resource.version, "resource": resource.plural}
        request = {
            "name": write.obj["metadata"].get("name"),
            "namespace": self.namespace,
            "operation": write.operation.upper(),
            "userInfo": self._user.info,
            **dict.fromkeys(("kind", "requestKind"), kind),
            **dict.fromkeys(("resource", "requestResource"), path),
            **dict.fromkeys(("subResource", "requestSubResource"), write.subresource),
        }
        return {
            "object": obj,
            "oldObject": old,
            "request": {key: value for key, value in request.items() if value} | {"dryRun": write.request.dry_run},
            "namespaceObject": self._namespace_object,
            "authorizer": Opaque("kubernetes.authorization.Authorizer", (self._allows, {})),
        }

    @cached_property
    def _namespace_object(self) -> Json | None:
        return self._api.find("Namespace", "", self.namespace) if self.namespace else None

    @cached_property
    def _user(self) -> User:
        request = self._write.request
        groups = ("system:serviceaccounts", "system:serviceaccounts:kube-system", AUTHENTICATED)
        return request.user or User(f"system:serviceaccount:kube-system:{request.field_manager}", groups)

    def _allows(self, asked: dict[str, str]) -> bool:
        self.budget.spend(350_000)
        resource = "/".join(filter(None, (asked.get("resource"), asked.get("subresource"))))
        wanted = Permission(
            asked["verb"], asked.get("group", ""), resource, asked.get("name", ""), asked.get("path", "")
        )
        return rbac.decide(self._api, self._user, asked.get("namespace", ""), wanted).allowed
