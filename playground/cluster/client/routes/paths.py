"""What a request asks for, read from its method and its URL."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import parse_qs, unquote

from playground.cluster.apiserver.registry import NO_SUCH_RESOURCE
from playground.cluster.client import Client
from playground.host.network import HttpRequest
from playground.machinery.discovery import Resource
from playground.machinery.errors import BadRequest, NotFound
from playground.machinery.go.golang import quote
from playground.machinery.policy_rules import Permission

_VERBS = {"GET": "get", "HEAD": "get", "POST": "create", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}


class ResourcePath(NamedTuple):
    api_version: str
    namespace: str
    plural: str
    name: str = ""
    subresource: str = ""
    rest: str = ""
    """What follows the subresource, from its slash on."""
    is_watch: bool = False


@dataclass
class ApiCall:
    client: Client
    request: HttpRequest

    @cached_property
    def path(self) -> str:
        return unquote(self.request.path.partition("?")[0])

    @cached_property
    def query(self) -> dict[str, list[str]]:
        return parse_qs(self.request.path.partition("?")[2], keep_blank_values=True)

    def option(self, name: str) -> str:
        return self.query.get(name, [""])[0]

    def flag(self, name: str) -> bool:
        return name in self.query and self.option(name).lower() not in ("0", "false")

    def number(self, name: str) -> int | None:
        text = self.option(name)
        if text and not (text.removeprefix("-").isdecimal() and len(text) < 19):
            raise BadRequest(f"strconv.ParseInt: parsing {quote(text)}: invalid syntax")
        return int(text) if text else None

    @cached_property
    def target(self) -> ResourcePath | None:
        """None for a path such as /version or /apis/apps."""
        match self.path.strip("/").split("/"):
            case ["api", version, *parts] if parts:
                api_version = version
            case ["apis", group, version, *parts] if parts:
                api_version = f"{group}/{version}"
            case _:
                return None
        is_watch, namespace = parts[0] == "watch" and len(parts) > 1, ""
        parts = parts[is_watch:]
        if parts[0] == "namespaces" and len(parts) > 2 and parts[2] not in ("status", "finalize"):
            namespace, parts = parts[1], parts[2:]
        plural, name, subresource = [*parts, "", ""][:3]
        rest = "".join(f"/{part}" for part in parts[3:]) + "/" * (len(parts) > 2 and self.path.endswith("/"))
        return ResourcePath(api_version, namespace, plural, name, subresource, rest, is_watch)

    @property
    def place(self) -> ResourcePath:
        assert self.target
        return self.target

    @cached_property
    def verb(self) -> str:
        verb = _VERBS.get(self.request.method, "")
        if verb == "get" and (self.place.is_watch or (not self.place.name and self.flag("watch"))):
            return "watch"
        return verb if self.place.name else {"get": "list", "delete": "deletecollection"}.get(verb, verb)

    @property
    def permission(self) -> Permission:
        if self.target is None:
            return Permission(self.request.method.lower(), url=self.path)
        api_version, _, plural, name, subresource, *_ = self.target
        resource = f"{plural}/{subresource}" if subresource else plural
        return Permission(self.verb, api_version.rpartition("/")[0], resource, name)

    @cached_property
    def resource(self) -> Resource:
        """Raises NotFound unless the path is one that the server has."""
        place = self.place
        for resource in self.client.discovery.all_versions:
            is_in_scope = bool(place.namespace or not place.name) if resource.namespaced else not place.namespace
            if (resource.plural, resource.api_version) == (place.plural, place.api_version) and is_in_scope:
                return resource
        raise NotFound(NO_SUCH_RESOURCE)

    @property
    def address(self) -> tuple[str, str, str]:
        """As the client's verbs take it."""
        return self.resource.served_id, self.place.namespace, self.place.name
