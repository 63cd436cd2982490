"""The files that a container starts with: its image's, and those that the kubelet adds."""

from playground.cluster.network import dns
from playground.cluster.network.addresses import DNS_ADDRESS
from playground.cluster.node.images.contents import files_of
from playground.host.tree import FOLDER, Tree, file_entry, with_folders
from playground.machinery.core.pod_spec import hostname_of
from playground.machinery.objects import Json, dig

NODE_RESOLVER = "10.0.0.1"


def standard_files(pod: Json, image: Json, working_dir: str, mount_points: list[str]) -> Tree:
    hostname, aliases = hostname_of(pod), pod["spec"].get("hostAliases", ())
    hosts = ["# Kubernetes-managed hosts file.", "127.0.0.1\tlocalhost", "::1\tlocalhost ip6-localhost ip6-loopback"]
    hosts.append(f"{dig(pod, 'status', 'podIP')}\t{hostname}")
    if aliases:
        hosts += ["", "# Entries added by HostAliases."]
        hosts += ["\t".join([alias["ip"], *alias.get("hostnames", ())]) for alias in aliases]
    texts = {"hostname": f"{hostname}\n", "hosts": "\n".join(hosts) + "\n", "resolv.conf": _resolver_settings(pod)}
    folders = with_folders(dict.fromkeys(filter(None, (working_dir.rstrip("/"), *mount_points)), FOLDER))
    return {**folders, **files_of(image), **{f"/etc/{name}": file_entry(text.encode()) for name, text in texts.items()}}


def _resolver_settings(pod: Json) -> str:
    config, in_cluster = pod["spec"].get("dnsConfig", {}), dns.uses_cluster_dns(pod)
    usual = [DNS_ADDRESS] if in_cluster else [NODE_RESOLVER] * (pod["spec"]["dnsPolicy"] != "None")
    options = {"ndots": "5"} if in_cluster else {}
    options |= {option.get("name", ""): option.get("value", "") for option in config.get("options", ())}
    lines = [
        ["search", *dns.search_list(pod)],
        *(["nameserver", address] for address in dict.fromkeys([*usual, *config.get("nameservers", ())])),
        ["options", *(f"{name}:{value}" if value else name for name, value in options.items())],
    ]
    return "".join(" ".join(words) + "\n" for words in lines if len(words) > 1)
