"""A Corefile as the servers that it describes, and a question's way through their plugins."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from playground.cluster.network.coredns.corefile import CorefileError, Directive, parse
from playground.cluster.network.coredns.forward import Forward
from playground.cluster.network.coredns.hosts import Hosts
from playground.cluster.network.coredns.kubernetes import Kubernetes
from playground.cluster.network.coredns.plugin import Plugin, PluginFailure, Query, Surroundings, zone_name, zone_of
from playground.cluster.network.coredns.rewrite import Rewrite
from playground.host.dns import DNS_PORT, DnsReply
from playground.host.network import LOOPBACK
from playground.machinery.go.golang import quote

PATH = "/etc/coredns/Corefile"
_ANSWERING: dict[str, type[Plugin]] = {"rewrite": Rewrite, "hosts": Hosts, "kubernetes": Kubernetes, "forward": Forward}
"""In the order in which CoreDNS asks them, whatever that of the Corefile."""
_HTTP_PORTS = {"health": 8080, "ready": 8181, "prometheus": 9153}
_OTHERS = (
    *("any", "bufsize", "cache", "cancel", "debug", "errors", "loadbalance", "log", "loop", "metadata", "minimal"),
    *("nsid", "pprof", "reload", "root", "timeouts", *_HTTP_PORTS),
)
_NOT_SIMULATED = (
    *("acl", "auto", "autopath", "azure", "bind", "chaos", "clouddns", "dns64", "dnssec", "dnstap", "erratic", "etcd"),
    *("file", "geoip", "grpc", "header", "import", "k8s_external", "local", "multisocket", "on", "route53"),
    *("secondary", "sign", "template", "tls", "trace", "transfer", "tsig", "view", "whoami"),
)
_LONGEST_CHAIN = 8


@dataclass(frozen=True)
class _Server:
    zone: str
    port: int
    plugins: Sequence[Plugin]
    directives: Sequence[Directive]

    def has(self, name: str) -> bool:
        return any(directive.name == name for directive in self.directives)


class CoreDns:
    def __init__(self, blocks: Sequence[Directive]) -> None:
        self._servers: dict[tuple[str, int], _Server] = {}
        for directive in (directive for block in blocks for directive in block.block):
            if directive.name not in (*_ANSWERING, *_OTHERS, *_NOT_SIMULATED):
                raise directive.syntax_error(f"Unknown directive '{directive.name}'")
        for block in blocks:
            keys = [(zone_name(key), _port_of(key, DNS_PORT)) for key in (block.name, *block.args)]
            plugins = _plugins(block.block, [zone for zone, _ in keys])
            for zone, port in keys:
                if (zone, port) in self._servers:
                    raise CorefileError(f"cannot serve dns://{zone}.:{port} - it is already defined")
                self._servers[zone, port] = _Server(zone, port, plugins, block.block)

    @property
    def places(self) -> list[str]:
        """What it prints at its start."""
        return [f"{zone}.:{port}" for zone, port in sorted(self._servers)]

    @property
    def dns_ports(self) -> list[int]:
        return list(dict.fromkeys(port for _, port in self._servers))

    @property
    def http_ports(self) -> dict[int, str]:
        """The plugin behind each."""
        directives = (it for server in self._servers.values() for it in server.directives if it.name in _HTTP_PORTS)
        return {_port_of("".join(it.args[:1]), _HTTP_PORTS[it.name]): it.name for it in directives}

    def has(self, directive: str) -> bool:
        return any(server.has(directive) for server in self._servers.values())

    def check(self, around: Surroundings, own_addresses: Sequence[str]) -> None:
        """What it finds only where it runs. Raises `CorefileError`."""
        for server in self._servers.values():
            for plugin in (plugin for plugin in server.plugins if isinstance(plugin, Forward)):
                targets = plugin.servers(around)
                is_own = [
                    port == server.port and (it.startswith("127.") or it in own_addresses) for it, port in targets
                ]
                if server.has("loop") and plugin.zone in ("", server.zone) and any(is_own):
                    raise CorefileError(
                        f"[FATAL] plugin/loop: Loop ({LOOPBACK}:49152 -> :{server.port}) detected for zone "
                        f'"{server.zone}.", see https://coredns.io/plugins/loop#troubleshooting. '
                        f'Query: "HINFO 4547991504243258144.3688648895315093531.{server.zone}"'
                    )

    def answer(self, around: Surroundings, client: str, port: int, name: str, record_type: str) -> DnsReply:
        return self._answer(around, client, port, 0, name, record_type)

    def _answer(self, around: Surroundings, client: str, port: int, depth: int, name: str, kind: str) -> DnsReply:
        asked, name = name.removesuffix("."), name.lower().removesuffix(".")
        zone = zone_of(name, [zone for zone, own_port in self._servers if own_port == port])
        if zone is None:
            return DnsReply("REFUSED")
        if depth == _LONGEST_CHAIN:
            return DnsReply("SERVFAIL")
        server, problem = self._servers[zone, port], ""
        query = Query(name, kind, around, partial(self._answer, around, client, port, depth + 1))
        try:
            reply = _through(server.plugins, query)
        except PluginFailure as failure:
            reply, problem = DnsReply("SERVFAIL"), str(failure)
        if server.has("log"):
            around.log(_log_line(client, query, reply))
        if problem and server.has("errors"):
            around.log(f"[ERROR] plugin/errors: 2 {name}. {kind}: {problem}")
        return reply._replace(answers=[it._replace(name=asked) if it.name == name else it for it in reply.answers])


@lru_cache(maxsize=16)
def configured(corefile: str, path: str = PATH) -> CoreDns:
    """Raises `CorefileError`."""
    return CoreDns(parse(corefile, path))


def _plugins(directives: Sequence[Directive], zones: Sequence[str]) -> list[Plugin]:
    if lacking := next((it.name for it in directives if it.name in _NOT_SIMULATED), None):
        raise CorefileError(f"the plugin '{lacking}' is not simulated here")
    plugins: list[Plugin] = []
    for name, plugin_type in _ANSWERING.items():
        try:
            made = [plugin_type(directive, zones) for directive in directives if directive.name == name]
            if len(made) > 1 and plugin_type in (Hosts, Kubernetes):
                raise CorefileError("this plugin can only be used once per Server Block")
        except CorefileError as error:
            raise CorefileError(f"plugin/{name}: {error}") from None
        for plugin in made:
            if isinstance(plugin, Rewrite) and plugins and isinstance(first := plugins[0], Rewrite):
                first.add(plugin)
            else:
                plugins.append(plugin)
    return plugins


def _through(plugins: Sequence[Plugin], query: Query, last: str = "errors") -> DnsReply:
    if not plugins:
        raise PluginFailure(f"plugin/{last}: no next plugin found")
    return plugins[0].answer(query, partial(_through, plugins[1:], last=type(plugins[0]).__name__.lower()))


def _port_of(place: str, usual: int) -> int:
    _, colon, port = place.removeprefix("dns://").rpartition(":")
    if colon and not (port.isdecimal() and len(port) < 6):
        raise CorefileError(f"error inspecting server blocks: strconv.Atoi: parsing {quote(port)}: invalid syntax")
    return int(port) if colon else usual


def _log_line(client: str, query: Query, reply: DnsReply) -> str:
    flags = ",".join(["qr", *["aa"] * reply.is_authoritative, "rd", *["ra"] * reply.recurses])
    size = len(query.name) + 18
    answered = size + sum(len(it.name) + len(it.value) + 4 for it in (*reply.answers, *reply.authority))
    question = f"{query.type} IN {query.name}. udp {size} false 512"
    return f'[INFO] {client}:49152 - 4321 "{question}" {reply.code} {flags} {answered} 0.000125s'
