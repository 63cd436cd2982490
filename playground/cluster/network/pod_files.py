"""The /etc/hosts and /etc/resolv.conf that a kubelet writes for a pod."""

from typing import NamedTuple

from playground.cluster.network.addresses import DNS_ADDRESS, DOMAIN, GATEWAY
from playground.machinery.core.pod_spec import hostname_of
from playground.machinery.objects import Json, dig, namespace_of

_STANDARD_HOSTS = """\
# Kubernetes-managed hosts file.
127.0.0.1\tlocalhost
::1\tlocalhost ip6-localhost ip6-loopback
fe00::0\tip6-localnet
fe00::0\tip6-mcastprefix
fe00::1\tip6-allnodes
fe00::2\tip6-allrouters
"""
_MOST_SERVERS = 3


class ClusterDns(NamedTuple):
    """A kubelet's `clusterDNS` and `clusterDomain`."""

    servers: tuple[str, ...] = (DNS_ADDRESS,)
    domain: str = DOMAIN


USUAL_DNS = ClusterDns()


def full_name_of(pod: Json, dns: ClusterDns = USUAL_DNS) -> str:
    name, subdomain = hostname_of(pod), pod["spec"].get("subdomain")
    return f"{name}.{subdomain}.{namespace_of(pod)}.svc.{dns.domain}" if subdomain else name


def host_name_of(pod: Json, dns: ClusterDns = USUAL_DNS) -> str:
    """What `hostname` prints."""
    spec = pod["spec"]
    if spec.get("hostNetwork"):
        return str(spec.get("nodeName", ""))
    return full_name_of(pod, dns) if spec.get("setHostnameAsFQDN") else hostname_of(pod)


def hosts_file(pod: Json, nodes_file: str, dns: ClusterDns = USUAL_DNS) -> str:
    if pod["spec"].get("hostNetwork"):
        text = f"# Kubernetes-managed hosts file (host network).\n{nodes_file}"
    else:
        names = "\t".join(dict.fromkeys((full_name_of(pod, dns), hostname_of(pod))))
        text = f"{_STANDARD_HOSTS}{dig(pod, 'status', 'podIP')}\t{names}\n"
    if aliases := pod["spec"].get("hostAliases"):
        text += "\n# Entries added by HostAliases.\n"
        text += "".join("\t".join([alias["ip"], *alias.get("hostnames", ())]) + "\n" for alias in aliases)
    return text


def resolver_file(pod: Json, dns: ClusterDns = USUAL_DNS) -> str:
    spec = pod["spec"]
    config, policy = spec.get("dnsConfig", {}), spec["dnsPolicy"]
    servers, search, options = [GATEWAY] * (policy != "None"), [], {}
    if dns.servers and (
        policy == "ClusterFirstWithHostNet" or (policy == "ClusterFirst" and not spec.get("hostNetwork"))
    ):
        servers, options = list(dns.servers), {"ndots": "5"}
        search = [f"{namespace_of(pod)}.svc.{dns.domain}", f"svc.{dns.domain}", dns.domain] if dns.domain else []
    servers = list(dict.fromkeys([*servers, *config.get("nameservers", ())]))[:_MOST_SERVERS]
    options |= {option.get("name", ""): option.get("value", "") for option in config.get("options", ())}
    lines = [
        ["search", *dict.fromkeys([*search, *config.get("searches", ())])],
        *(["nameserver", address] for address in servers),
        ["options", *(f"{name}:{value}" if value else name for name, value in options.items())],
    ]
    return "".join(" ".join(words) + "\n" for words in lines if len(words) > 1)
