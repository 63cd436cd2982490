"""Whom a request comes from."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from playground.machinery.names import dns_label_errors, dns_subdomain_errors
from playground.machinery.objects import Json

MASTERS = "system:masters"
AUTHENTICATED = "system:authenticated"
_UNAUTHENTICATED = "system:unauthenticated"
_ACCOUNT_PREFIX = "system:serviceaccount:"


@dataclass(frozen=True)
class User:
    name: str
    groups: tuple[str, ...]
    uid: str = ""
    extra: dict[str, list[str]] = field(default_factory=dict)

    @property
    def info(self) -> Json:
        info = {"username": self.name, "uid": self.uid, "groups": list(self.groups), "extra": self.extra}
        return {key: value for key, value in info.items() if value}


ADMIN = User("kubernetes-admin", (MASTERS, AUTHENTICATED))
ANONYMOUS = User("system:anonymous", (_UNAUTHENTICATED,))


def account_username(namespace: str, name: str) -> str:
    return f"{_ACCOUNT_PREFIX}{namespace}:{name}"


def account_of(username: str) -> tuple[str, str] | None:
    """The namespace and name of the service account that a username stands for."""
    namespace, _, name = username.removeprefix(_ACCOUNT_PREFIX).partition(":")
    if username.startswith(_ACCOUNT_PREFIX) and not dns_label_errors(namespace) and not dns_subdomain_errors(name):
        return namespace, name
    return None


def groups_of(username: str, stated: Sequence[str] = ()) -> tuple[str, ...]:
    """The groups stated, and those that the server adds."""
    groups = tuple(stated)
    if not groups and (account := account_of(username)):
        groups = ("system:serviceaccounts", f"system:serviceaccounts:{account[0]}")
    implied = _UNAUTHENTICATED if username == "system:anonymous" else AUTHENTICATED
    return groups if implied in groups or _UNAUTHENTICATED in groups else (*groups, implied)
