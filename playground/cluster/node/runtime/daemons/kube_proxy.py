"""kube-proxy in a container. It starts if it can read its configuration and reach the API.

What it does while it runs is in `cluster/network/routing.py`.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from http import HTTPStatus
from typing import Any

from playground.cluster.node.runtime.daemons.daemon import Daemon, ServerError, flag
from playground.host.network import LOOPBACK, HttpRequest, HttpResponse, Socket, plain_response
from playground.limits import DEFAULT_LIMITS
from playground.machinery.clock import format_timestamp
from playground.machinery.go.golang import quote
from playground.machinery.manifests.yaml import ManifestSyntaxError, load_value
from playground.machinery.objects import dig

_MODES = ("iptables", "ipvs", "nftables")
_METRICS_PORT, _HEALTH_PORT = 10249, 10256
_WATCHED = ("nodes", "services", "endpointslices.discovery.k8s.io")


class KubeProxy(Daemon):
    """Its `config` is its mode, unless that is the default."""

    protocol = "http"

    def start(self, argv: Sequence[str]) -> None:
        if self.is_booting:
            return
        config = self._read(flag(argv, "config"), "failed complete: open") if flag(argv, "config") else {}
        mode = _text(config, "mode") or flag(argv, "proxy-mode")
        if mode not in ("", *_MODES):
            blank = "blank (blank means the best-available proxy [currently iptables])"
            why = f"Invalid value: {quote(mode)}: must be {', '.join(_MODES)} or {blank}"
            raise self._failure(f"failed validate: KubeProxyConfiguration.Mode.ProxyMode: {why}")
        if path := _text(config, "clientConnection", "kubeconfig") or flag(argv, "kubeconfig"):
            self._check_server(self._read(path, "stat"))
        if refusal := self.refusal_to_list(*_WATCHED):
            raise self._failure(refusal)
        self.server.config = mode

    def start_up_log(self) -> str:
        start = self._prefix("I", self.server.since_ms)
        lines = (
            f'server_linux.go:132] "Using {self.server.config or _MODES[0]} Proxier"',
            f'server.go:527] "Version info" version="{self.container.image["tag"]}"',
            'shared_informer.go:356] "Caches are synced" controller="service config"',
            'shared_informer.go:356] "Caches are synced" controller="endpoint slice config"',
        )
        return "\n".join(start + line for line in lines)

    def sockets(self) -> list[Socket]:
        return [Socket(_METRICS_PORT, LOOPBACK, program="kube-proxy"), Socket(_HEALTH_PORT, program="kube-proxy")]

    def http(self, request: HttpRequest) -> HttpResponse:
        if request.path == "/proxyMode" and self.port == _METRICS_PORT:
            return plain_response(HTTPStatus.OK, self.server.config or _MODES[0])
        if request.path not in ("/healthz", "/livez"):
            return plain_response(HTTPStatus.NOT_FOUND, "404 page not found\n")
        now = format_timestamp(self.now_ms)
        health = f'{{"lastUpdated": "{now}","currentTime": "{now}","healthy": true}}'
        return plain_response(HTTPStatus.OK, "ok" if self.port == _METRICS_PORT else health)

    def _check_server(self, kubeconfig: Any) -> None:
        """Any address of the API server will do, and so will any name."""
        clusters = kubeconfig.get("clusters") if isinstance(kubeconfig, dict) else None
        server = _text(clusters[0], "cluster", "server") if clusters and isinstance(clusters, list) else ""
        if not (place := re.fullmatch(r"https://([^:/]+)(?::([0-9]{1,5}))?/?", server)):
            raise self._failure("invalid configuration: no server found for cluster")
        slices = self.container.around.api.find("EndpointSlice", "default", "kubernetes")
        ports = {each["port"] for each in dig(slices, "ports", default=())}
        if ports and (port := int(place[2] or 443)) not in ports:
            raise self._failure(f'Get "{server}/api/v1/nodes": dial tcp {place[1]}:{port}: connect: connection refused')

    def _read(self, path: str, doing: str) -> Any:
        if (content := self.container.read(path)) is None:
            raise self._failure(f"{doing} {path}: no such file or directory")
        try:
            return _parsed(content)
        except ManifestSyntaxError as error:
            raise self._failure(f"failed complete: {error}") from None

    def _failure(self, why: str) -> ServerError:
        return ServerError(f'{self._prefix("E", self.now_ms)}run.go:72] "command failed" err={quote(why)}')

    def _prefix(self, severity: str, time_ms: int) -> str:
        stamp = format_timestamp(time_ms)
        return f"{severity}{stamp[5:7]}{stamp[8:10]} {stamp[11:19]}.{time_ms % 1000:03}000       1 "


@lru_cache(maxsize=4)
def _parsed(content: bytes) -> Any:
    return load_value(content.decode(errors="replace"), DEFAULT_LIMITS)


def _text(value: Any, *keys: str) -> str:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return str(value or "")
