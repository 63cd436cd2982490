"""A subject may, or may not, do something."""

import re
from collections.abc import Iterator
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from playground.cluster.auth import rbac, users
from playground.cluster.kinds import BUILT_IN
from playground.course.goals.base import NOT_FOUND, GoalType, Kinds
from playground.course.goals.verdict import Verdict, stand_in, unmet
from playground.course.values import CUSTOM_KIND, Filled, Model, OneOrMany, parsed_by
from playground.machinery.discovery import Resource
from playground.machinery.policy_rules import Permission
from playground.messages import N_
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.selecting.resource_types import find_resource
from playground.sandbox.sandbox import Sandbox

MAY = N_("%(object)s is allowed to do this: `%(action)s`")
MAY_NOT = N_("%(object)s lacks a right that it needs")


def _parse(action: str) -> tuple[Permission, str | None]:
    """Written as for `kubectl auth can-i`. The namespace is None if it is not given, and empty for all."""
    words = action.replace("=", " ").split()
    if len(words) < 2:
        raise ValueError("It needs a verb and a resource")
    verb, subject, *flags = words
    options: dict[str, str] = {}
    while flags:
        flag = flags.pop(0)
        if flag in ("-A", "--all-namespaces"):
            options["-n"] = ""
        elif flag in ("-n", "--namespace", "--subresource") and flags:
            options["-n" if flag == "--namespace" else flag] = flags.pop(0)
        else:
            raise ValueError(f'"{flag}" is not -A, -n NAMESPACE or --subresource=NAME')
    if subject.startswith("/"):
        return Permission(verb, url=subject), ""
    text, _, name = subject.partition("/")
    if text == "*":
        return Permission(verb, "*", "*", name), options.get("-n")
    try:
        resource = find_resource(BUILT_IN, text.lower())
    except KubectlError:
        if not re.fullmatch(CUSTOM_KIND, text):
            raise ValueError(f'"{text}" is not a resource') from None
        resource = Resource("", plural=text.lower().partition(".")[0], group=text.partition(".")[2])
    path = "/".join(filter(None, (resource.plural, options.get("--subresource"))))
    return Permission(verb, resource.group, path, name), options.get("-n") if resource.namespaced else ""


Actions = Annotated[list[Annotated[Filled, parsed_by(_parse, "get pods -n shop")]], OneOrMany]


class Rights(Model):
    user: Filled | None = Field(default=None, description="The user's name.")
    group: Filled | None = Field(default=None, description="The user's group, or without a user, any member of it.")
    service_account: Filled | None = Field(default=None, description="NAME in the goal's namespace, or NAMESPACE/NAME.")
    may: Actions = Field(default=[], description="As for kubectl auth can-i: get pods --subresource=log -n shop")
    may_not: Actions = Field(default=[], description="What must be forbidden, written likewise.")

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if bool(self.service_account) == bool(self.user or self.group):
            raise ValueError('Name the subject: either "service_account", or "user" or "group".')
        if not (self.may or self.may_not):
            raise ValueError('Nothing is asked. Add "may" or "may_not".')
        return self


class Access(GoalType):
    kinds: ClassVar[Kinds] = ()

    access: Rights | None = Field(
        default=None, description="What a subject may and may not do: {user: jane, may: list pods}"
    )

    def check_sandbox(self, sandbox: Sandbox, namespace: str) -> Iterator[Verdict]:
        rights, api = self.access, sandbox.cluster.api
        assert rights
        if rights.service_account:
            home, _, name = rights.service_account.rpartition("/")
            subject = stand_in("ServiceAccount", home or namespace, name)
            if not api.find("ServiceAccount", home or namespace, name):
                yield unmet(NOT_FOUND, subject)
            username = users.account_username(home or namespace, name)
        else:
            username = rights.user or ""
            subject = stand_in("User", "", username) if username else stand_in("Group", "", rights.group or "")
        user = users.User(username, users.groups_of(username, [rights.group] if rights.group else []))
        for actions, is_wanted in ((rights.may, True), (rights.may_not, False)):
            for action in actions:
                permission, where = _parse(action)
                if rbac.decide(api, user, namespace if where is None else where, permission).allowed != is_wanted:
                    yield unmet(MAY_NOT, subject) if is_wanted else unmet(MAY, subject, action=action)
