"""The servers that do more than the catalogue can describe. Its `daemon` names one, and so can a program."""

from playground.cluster.node.runtime.daemons.coredns import CoreDnsDaemon
from playground.cluster.node.runtime.daemons.daemon import Daemon
from playground.cluster.node.runtime.daemons.httpd import Httpd
from playground.cluster.node.runtime.daemons.kindnetd import Kindnetd
from playground.cluster.node.runtime.daemons.kube_proxy import KubeProxy
from playground.cluster.node.runtime.daemons.netcat import Netcat
from playground.cluster.node.runtime.daemons.nginx import Nginx

DAEMONS: dict[str, type[Daemon]] = {
    "coredns": CoreDnsDaemon,
    "httpd": Httpd,
    "kindnetd": Kindnetd,
    "kube-proxy": KubeProxy,
    "nc": Netcat,
    "nginx": Nginx,
}
