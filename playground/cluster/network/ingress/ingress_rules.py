"""The rules of Ingresses, and which of them a request meets, as ingress-nginx decides it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playground.cluster.network.ingress.proxy import groups_in, has_prefix
from playground.cluster.network.ingress.references import Target, ingress_target
from playground.machinery.objects import Json, annotations_of

PREFIX = "nginx.ingress.kubernetes.io/"
SIMULATED = (
    *("rewrite-target", "use-regex", "app-root", "x-forwarded-prefix", "upstream-vhost", "backend-protocol"),
    *("ssl-redirect", "force-ssl-redirect", "permanent-redirect", "permanent-redirect-code", "temporal-redirect"),
    *("canary", "canary-weight", "canary-weight-total", "canary-by-header", "canary-by-header-value"),
    *("canary-by-cookie", "affinity", "session-cookie-name"),
    *("whitelist-source-range", "allowlist-source-range", "denylist-source-range"),
)
REFUSED = ("auth-type", "auth-url", "auth-tls-secret", "configuration-snippet", "server-snippet")
"""Without these, a request would be let in that must not be, or be answered wrongly."""


class IngressRule(NamedTuple):
    host: str
    path: str
    path_type: str
    """Empty for a default backend."""
    target: Target

    def __str__(self) -> str:
        return f"{self.host or '*'}{self.path}" if self.path_type else "defaultBackend"

    def setting(self, name: str) -> str:
        return setting_of(self.target.owner, name)

    @property
    def wants_patterns(self) -> bool:
        return is_true(self.setting("use-regex")) or self.setting("rewrite-target") not in ("", self.path)

    def takes(self, path: str, *, as_pattern: bool) -> bool:
        if as_pattern:
            return groups_in(f"(?i)^{self.path}", path) is not None
        if self.path_type == "Exact":
            return path == self.path
        return has_prefix(path, self.path) if self.path_type == "Prefix" else path.startswith(self.path)


def setting_of(ingress: Json, name: str) -> str:
    return annotations_of(ingress).get(PREFIX + name, "").strip()


def is_true(text: str) -> bool:
    return text.lower() in ("true", "t", "1")


def rules_of(ingress: Json) -> Iterator[IngressRule]:
    """Its default backend comes last."""
    spec = ingress["spec"]
    for number, rule in enumerate(spec.get("rules", ())):
        for index, it in enumerate(rule.get("http", {}).get("paths", ())):
            target = ingress_target(ingress, it["backend"], f"/spec/rules/{number}/http/paths/{index}/backend")
            yield IngressRule(rule.get("host", ""), it.get("path") or "/", it["pathType"], target)
    if "defaultBackend" in spec:
        yield IngressRule("", "/", "", ingress_target(ingress, spec["defaultBackend"], "/spec/defaultBackend"))


def hosts_of(ingress: Json) -> list[str]:
    return [rule.get("host", "") for rule in ingress["spec"].get("rules", ())]


def names_for(host: str) -> tuple[str, str]:
    """Those that stand for a host, the better first. A wildcard covers one label."""
    return host, f"*.{host.partition('.')[2]}"


def server_name(ingresses: Sequence[Json], host: str) -> str:
    """The host whose rules apply. Empty for the rules that name none."""
    named = {name for ingress in ingresses for name in hosts_of(ingress)}
    return next((name for name in names_for(host) if name in named), "")


def rule_for(ingresses: Sequence[Json], host: str, path: str) -> IngressRule | None:
    """The longest path wins, then an exact one, then the oldest Ingress.

    One rule that wants a pattern makes patterns of all the paths of its host.
    """
    server, rules = server_name(ingresses, host), [rule for ingress in ingresses for rule in rules_of(ingress)]
    own = [it for it in rules if it.path_type and it.host == server]
    as_pattern = any(it.wants_patterns for it in own)
    own.sort(key=lambda it: (-len(it.path.rstrip("/")), it.path_type != "Exact"))
    defaults = [it for it in rules if not it.path_type]
    choices = (
        *(it for it in own if it.takes(path, as_pattern=as_pattern)),
        *(it for it in defaults if server in hosts_of(it.target.owner)),
        *(it for it in defaults if not hosts_of(it.target.owner)),
        *(it for it in defaults if not server),
    )
    return next(iter(choices), None)
