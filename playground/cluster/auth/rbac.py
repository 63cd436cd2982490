"""The RBAC authorizer, and its rule that nobody grants what they do not hold."""

from collections.abc import Sequence
from typing import NamedTuple

from playground.cluster.auth import nodes, users
from playground.cluster.auth.users import MASTERS, User
from playground.machinery.core.well_known import RBAC_GROUP
from playground.machinery.discovery import Resource
from playground.machinery.errors import Forbidden, NotFound, aggregate
from playground.machinery.go.golang import quote
from playground.machinery.listers import ObjectReader
from playground.machinery.objects import Json, name_of, namespace_of
from playground.machinery.pki.kubeadm import CLUSTER_ADMINS
from playground.machinery.policy_rules import Permission, allows, compact, format_rule, format_strings, not_covered

_EVERYTHING = [{"verbs": ["*"], "apiGroups": ["*"], "resources": ["*"]}, {"verbs": ["*"], "nonResourceURLs": ["*"]}]


class Grants(NamedTuple):
    rules: list[Json]
    errors: list[str]
    """One for each binding whose role is missing."""


class Decision(NamedTuple):
    allowed: bool
    reason: str = ""


def grants_of(api: ObjectReader, user: User, namespace: str) -> Grants:
    """What a user holds in a namespace; for the empty one, in the whole cluster."""
    grants = Grants([], [])
    for binding in (*api.list("ClusterRoleBinding"), *(api.list("RoleBinding", namespace) if namespace else ())):
        if any(_is_user(subject, user, namespace_of(binding)) for subject in binding.get("subjects", ())):
            reference = binding["roleRef"]
            if role := _role_of(api, binding):
                grants.rules.extend(role["rules"] or ())
            else:
                grants.errors.append(f"{reference['kind'].lower()}.{RBAC_GROUP} {quote(reference['name'])} not found")
    return grants


def decide(api: ObjectReader, user: User, namespace: str, wanted: Permission) -> Decision:
    authorizers = api.options.authorizers
    if MASTERS in user.groups or "AlwaysAllow" in authorizers:
        return Decision(True)
    if CLUSTER_ADMINS in user.groups and "RBAC" in authorizers and _has_admins_rights(api):
        return Decision(True)
    rules, errors = grants_of(api, user, namespace) if "RBAC" in authorizers else Grants([], [])
    if any(allows(rule, wanted) for rule in rules):
        return Decision(True)
    if "Node" in authorizers and (node := nodes.node_of(user)):
        allowed, reason = nodes.decide(api, node, namespace, wanted)
        return Decision(allowed, "" if allowed else reason)
    if "AlwaysDeny" in authorizers:
        return Decision(False, "Everything is forbidden.")
    return Decision(False, f"RBAC: {aggregate(errors)}" if errors else "")


def explain(api: ObjectReader, user: User, namespace: str, wanted: Permission) -> Decision:
    """As `decide`, and names the binding that allows it."""
    decision = decide(api, user, namespace, wanted)
    if not decision.allowed or MASTERS in user.groups:
        return decision
    for binding in (*api.list("ClusterRoleBinding"), *(api.list("RoleBinding", namespace) if namespace else ())):
        home, role = namespace_of(binding), binding["roleRef"]
        subject = next((it for it in binding.get("subjects", ()) if _is_user(it, user, home)), None)
        if subject and any(allows(rule, wanted) for rule in (_role_of(api, binding) or {}).get("rules") or ()):
            own = subject.get("namespace", home) * (subject["kind"] == "ServiceAccount")
            by, to = ("/".join(filter(None, it)) for it in ((name_of(binding), home), (subject["name"], own)))
            return Decision(
                True,
                f"RBAC: allowed by {binding['kind']} {quote(by)} of {role['kind']} {quote(role['name'])} "
                f"to {subject['kind']} {quote(to)}",
            )
    return decision


def require(api: ObjectReader, user: User, namespace: str, wanted: Permission) -> None:
    allowed, reason = decide(api, user, namespace, wanted)
    if not allowed and wanted.url:
        raise Forbidden(f"forbidden: User {quote(user.name)} cannot {wanted.verb} path {quote(wanted.url)}")
    if not allowed:
        scope = f"in the namespace {quote(namespace)}" if namespace else "at the cluster scope"
        why = (
            f"User {quote(user.name)} cannot {wanted.verb} resource {quote(wanted.resource)} "
            f"in API group {quote(wanted.group)} {scope}"
        )
        resource = Resource("", wanted.resource.partition("/")[0], wanted.group)
        raise Forbidden.of(resource, wanted.name, f"{why}: {reason}" if reason else why)


def impersonate(api: ObjectReader, user: User, name: str, groups: Sequence[str], uid: str) -> User:
    if account := users.account_of(name):
        require(api, user, account[0], Permission("impersonate", "", "serviceaccounts", account[1]))
    else:
        require(api, user, "", Permission("impersonate", "", "users", name))
    for group in groups:
        require(api, user, "", Permission("impersonate", "", "groups", group))
    if uid:
        require(api, user, "", Permission("impersonate", "authentication.k8s.io", "uids", uid))
    return User(name, users.groups_of(name, groups), uid)


def prevent_escalation(api: ObjectReader, user: User, resource: Resource, obj: Json) -> None:
    """Refuse a role or a binding that gives more than its writer holds."""
    namespace, name = namespace_of(obj), obj["metadata"].get("name", "")
    if resource.group != RBAC_GROUP or MASTERS in user.groups:
        return
    if reference := obj.get("roleRef"):
        right = Permission("bind", RBAC_GROUP, f"{reference['kind'].lower()}s", reference["name"])
    else:
        right = Permission("escalate", RBAC_GROUP, resource.plural, name)
    if decide(api, user, namespace, right).allowed:
        return
    role = _role_of(api, obj) if reference else obj
    if role is None:
        raise NotFound.of(resource, right.name)
    held, errors = grants_of(api, user, namespace)
    if missing := not_covered(held, role.get("rules") or ()):
        why = (
            f"user {quote(user.name)} (groups={format_strings(user.groups)}) is attempting to grant RBAC permissions "
            "not currently held:\n" + "\n".join(sorted(set(map(format_rule, compact(missing)))))
        )
        raise Forbidden.of(resource, name, why + (f"; resolution errors: [{' '.join(errors)}]" if errors else ""))
    if obj.get("aggregationRule") and not_covered(held, _EVERYTHING):
        raise Forbidden.of(resource, name, "must have cluster-admin privileges to use the aggregationRule")


def _has_admins_rights(api: ObjectReader) -> bool:
    """Whether kubeadm's binding and its role are as installed, which saves reading all bindings for each request."""
    found = api.find("ClusterRoleBinding", "", CLUSTER_ADMINS), api.find("ClusterRole", "", "cluster-admin")
    return all(obj and obj["metadata"]["resourceVersion"] == "1" for obj in found)


def _role_of(api: ObjectReader, binding: Json) -> Json | None:
    kind, name = binding["roleRef"]["kind"], binding["roleRef"]["name"]
    return api.find(kind, namespace_of(binding) if kind == "Role" else "", name) if kind.endswith("Role") else None


def _is_user(subject: Json, user: User, namespace: str) -> bool:
    if subject["kind"] == "ServiceAccount":
        return user.name == users.account_username(subject.get("namespace", namespace), subject["name"])
    return subject["name"] in (user.groups if subject["kind"] == "Group" else (user.name,))
