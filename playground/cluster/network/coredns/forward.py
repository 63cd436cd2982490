"""The `forward` plugin: other names go to other servers."""

from collections.abc import Sequence

from playground.cluster.network.coredns.corefile import CorefileError, Directive
from playground.cluster.network.coredns.plugin import (
    Handler,
    Plugin,
    PluginFailure,
    Query,
    Surroundings,
    zone_name,
    zone_of,
)
from playground.host.dns import DNS_PORT, DnsReply, is_in_zone
from playground.host.network import ConnectionTimedOut, Unreachable
from playground.host.resolver import ResolverSettings
from playground.machinery.addresses import parse_ip
from playground.machinery.go.golang import quote

_WITHOUT_EFFECT = (
    *("expire", "failfast_all_unhealthy_upstreams", "force_tcp", "health_check", "max_concurrent", "max_fails"),
    *("policy", "prefer_udp", "tls", "tls_servername"),
)
_TLS_PORT = 853


class Forward(Plugin):
    def __init__(self, directive: Directive, zones: Sequence[str]) -> None:
        if len(directive.args) < 2:
            raise directive.count_error()
        self.zone, self._targets = zone_name(directive.args[0]), directive.args[1:]
        self._excepted: list[str] = []
        for option in directive.block:
            if option.name == "except":
                self._excepted += map(zone_name, option.args)
            elif option.name not in _WITHOUT_EFFECT:
                raise option.syntax_error(f"unknown property '{option.name}'")

    def servers(self, around: Surroundings) -> list[tuple[str, int]]:
        """Raises `CorefileError`."""
        servers = []
        for target in self._targets:
            scheme, _, place = target.rpartition("://")
            address, _, port = (place, "", "") if parse_ip(place) else place.partition(":")
            if parse_ip(address) and (not port or (port.isdecimal() and len(port) < 6)):
                servers.append((address, int(port or (_TLS_PORT if scheme == "tls" else DNS_PORT))))
            elif (content := around.read(target)) is not None:
                servers += ((it, DNS_PORT) for it in ResolverSettings.parse(content.decode(errors="replace")).servers)
            else:
                raise CorefileError(f"plugin/forward: not an IP address or file: {quote(target)}")
        return servers

    def answer(self, query: Query, rest: Handler) -> DnsReply:
        if not is_in_zone(query.name, self.zone) or zone_of(query.name, self._excepted) is not None:
            return rest(query)
        problem = ""
        for address, port in self.servers(query.around):
            try:
                return query.around.ask(address, port, query.name, query.type)
            except Unreachable as error:
                reason = "i/o timeout" if isinstance(error, ConnectionTimedOut) else "read: connection refused"
                problem = f"read udp {query.around.address}:49152->{address}:{port}: {reason}"
        raise PluginFailure(problem)
