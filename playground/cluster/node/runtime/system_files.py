"""The files of an image, with those that the kubelet adds."""

from playground.cluster.network import dns
from playground.cluster.network.addresses import DNS_ADDRESS
from playground.cluster.node.runtime.environment import hostname_of
from playground.cluster.node.runtime.volumes import FOLDER, Disk, file_entry, with_folders
from playground.machinery.objects import Json, dig

NODE_RESOLVER = "10.0.0.1"
_FOLDERS = ("/bin", "/home", "/mnt", "/opt", "/proc", "/root", "/run", "/tmp", "/usr/bin", "/var/log", "/var/tmp")


def image_files(pod: Json, image: Json, working_dir: str, mount_points: list[str]) -> Disk:
    hostname, aliases = hostname_of(pod), pod["spec"].get("hostAliases", ())
    hosts = ["# Kubernetes-managed hosts file.", "127.0.0.1\tlocalhost", "::1\tlocalhost ip6-localhost ip6-loopback"]
    hosts.append(f"{dig(pod, 'status', 'podIP')}\t{hostname}")
    if aliases:
        hosts += ["", "# Entries added by HostAliases."]
        hosts += ["\t".join([alias["ip"], *alias.get("hostnames", ())]) for alias in aliases]
    texts = image["files"] | {
        "/dev/termination-log": "",
        "/etc/hostname": f"{hostname}\n",
        "/etc/hosts": "\n".join(hosts) + "\n",
        "/etc/passwd": "root:x:0:0:root:/root:/bin/sh\nnobody:x:65534:65534:nobody:/home:/bin/false\n",
        "/etc/resolv.conf": _resolver_settings(pod),
    }
    folders = dict.fromkeys((*_FOLDERS, working_dir.rstrip("/"), *mount_points), FOLDER)
    files = {path.rstrip("/"): FOLDER if path[-1] == "/" else file_entry(text.encode()) for path, text in texts.items()}
    return with_folders({path: entry for path, entry in (folders | files).items() if path})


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
