"""Goals about what a subject may and may not do, by whichever roles and bindings."""

from collections.abc import Iterator
from typing import NamedTuple

from playground.cluster.auth import rbac, users
from playground.cluster.cluster import Cluster
from playground.cluster.kinds import BUILT_IN
from playground.course.goals.verdict import stand_in
from playground.course.grading.authored import Identity, content_of
from playground.course.grading.workloads import identity_of
from playground.course.suggestions.offers import EVERYTHING, NO_OBJECT, Offers, meets
from playground.machinery.discovery import Resource
from playground.machinery.objects import Json, namespace_of
from playground.machinery.policy_rules import Permission
from playground.messages import N_

HAS_RIGHTS = N_("%(kind)s `%(name)s` has the rights that it needs")
NO_MORE_RIGHTS = N_("%(kind)s `%(name)s` has no rights that it should not have")

_READING = ("get", "list", "watch")
_VERBS = (*_READING, "create", "update", "patch", "delete")
# Resources to test when a role names too many, and to detect a role that grants too much.
_SAMPLES = ("pods", "secrets", "deployments", "services", "configmaps", "rolebindings", "nodes")
_MOST_RESOURCES = 6


class _Subject(NamedTuple):
    kind: str
    namespace: str
    name: str

    @property
    def user(self) -> users.User:
        name = users.account_username(self.namespace, self.name) if self.namespace else self.name
        return users.User(
            *(("", users.groups_of("", [name])) if self.kind == "Group" else (name, users.groups_of(name)))
        )

    def having(self, **rights: list["_Action"]) -> Json:
        who = {"service_account": f"{self.namespace}/{self.name}"} if self.namespace else {self.kind.lower(): self.name}
        return who | {key: [str(action) for action in actions] for key, actions in rights.items()}


class _Action(NamedTuple):
    verb: str
    resource: Resource
    namespace: str
    subresource: str = ""
    name: str = ""

    def __str__(self) -> str:
        """As `kubectl auth can-i` takes it."""
        subject = ".".join(filter(None, (self.resource.plural, self.resource.group))) + f"/{self.name}" * bool(
            self.name
        )
        where = (f" -n {self.namespace}" if self.namespace else " -A") * self.resource.namespaced
        return f"{self.verb} {subject}{where}" + f" --subresource={self.subresource}" * bool(self.subresource)

    def is_allowed(self, subject: _Subject, cluster: Cluster) -> bool:
        path = "/".join(filter(None, (self.resource.plural, self.subresource)))
        wanted = Permission(self.verb, self.resource.group, path, self.name)
        return rbac.decide(cluster.api, subject.user, self.namespace * self.resource.namespaced, wanted).allowed


def offer_rights(offers: Offers) -> None:
    bindings: dict[_Subject, list[tuple[Json, Json | None]]] = {}
    for cluster in (offers.solved.cluster, offers.start.cluster):
        for binding in (*cluster.api.list("RoleBinding"), *cluster.api.list("ClusterRoleBinding")):
            if _has_changed(offers, identity_of(binding)) or _has_changed(offers, _role_of(binding)):
                for subject in binding.get("subjects", ()):
                    home = (
                        subject.get("namespace", namespace_of(binding)) if subject["kind"] == "ServiceAccount" else ""
                    )
                    pair = binding, cluster.api.find(*_role_of(binding))
                    bindings.setdefault(_Subject(subject["kind"], home, subject["name"]), []).append(pair)
    for subject, pairs in bindings.items():
        actions = [it for binding, role in pairs if role for it in _actions(role, namespace_of(binding))]
        if _offer(offers, subject, list(dict.fromkeys(actions))):
            for obj in filter(None, (stand_in(*subject), *(it for pair in pairs for it in pair))):
                offers.cover(obj, EVERYTHING)


def _offer(offers: Offers, subject: _Subject, actions: list[_Action]) -> bool:
    start, solved = offers.start.cluster, offers.solved.cluster
    may = [it for it in actions if it.is_allowed(subject, solved)]
    gained = [it for it in may if not it.is_allowed(subject, start)]
    lost = [it for it in actions if it.is_allowed(subject, start) and it not in may]
    if not (gained or lost):
        return False
    may_not = [it for it in dict.fromkeys([*lost, *_beyond(may)]) if not it.is_allowed(subject, solved)]
    about = stand_in(*subject)
    others = [{"access": _bystander(subject).having(may_not=gained[:1])}] if gained else []
    others = [it for it in others if meets(offers.solved, **it)]
    goals = [
        may and offers.add(about, "may", HAS_RIGHTS, access=subject.having(may=may), even_if_met=True, **NO_OBJECT),
        may_not
        and offers.add(
            about,
            "may not",
            NO_MORE_RIGHTS,
            access=subject.having(may_not=may_not),
            also=others,
            even_if_met=True,
            **NO_OBJECT,
        ),
    ]
    return any(goals)


def _beyond(may: list[_Action]) -> Iterator[_Action]:
    """Actions that only too broad a role would allow. Another way to read the same resource is not among them."""
    for action in may:
        if not action.subresource:
            yield from (action._replace(verb=verb) for verb in ("create", "patch", "delete"))
    for action in may[:1]:
        yield action._replace(namespace="")
        yield action._replace(name="")
        for resource in _resources(("secrets", "deployments", "rolebindings"), ("*",)):
            verbs = ("get", "list") if resource.plural == "secrets" else ("create",)
            yield from (_Action(verb, resource, action.namespace or "default") for verb in verbs)


def _bystander(subject: _Subject) -> _Subject:
    """Another subject, who would gain the rights too if they were granted to a whole group."""
    if subject.namespace and subject.name != "default":
        return subject._replace(name="default")
    return _Subject("Group", "", users.AUTHENTICATED)


def _actions(role: Json, namespace: str) -> Iterator[_Action]:
    rules = role.get("rules") or ()
    is_broad = len({name for rule in rules for name in rule.get("resources", ())}) > _MOST_RESOURCES
    for rule in rules:
        named = rule.get("resources", ())
        paths = _SAMPLES if "*" in named else [it for it in named if it in _SAMPLES or not is_broad]
        verbs = _VERBS if "*" in rule["verbs"] else [verb for verb in rule["verbs"] if verb.isalpha()]
        for plural, _, subresource in (path.partition("/") for path in paths):
            for resource in _resources((plural,), rule.get("apiGroups", ())):
                names = [it for it in rule.get("resourceNames") or ("",) if not {*" =\n\t"} & {*it}]
                yield from (_Action(verb, resource, namespace, subresource, name) for name in names for verb in verbs)


def _resources(plurals: tuple[str, ...], groups: tuple[str, ...]) -> list[Resource]:
    return [it for it in BUILT_IN.resources if it.plural in plurals and (it.group in groups or "*" in groups)]


def _role_of(binding: Json) -> Identity:
    kind = binding["roleRef"]["kind"]
    return kind, namespace_of(binding) if kind == "Role" else "", binding["roleRef"]["name"]


def _has_changed(offers: Offers, identity: Identity) -> bool:
    return content_of(offers.before.get(identity, {})) != content_of(offers.after.get(identity, {}))
