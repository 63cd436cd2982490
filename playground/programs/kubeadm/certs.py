"""`kubeadm certs`: when the certificates expire, and their renewal."""

import base64
from functools import partial

from cryptography import x509

from playground.cluster.client.machines import KubeconfigError, read_login
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.manifests.yaml import load_value
from playground.machinery.pki import certificates, keys, kubeadm
from playground.machinery.pki.certificates import Certificate
from playground.machinery.pki.kubeadm import AUTHORITIES, FOLDER, PKI, Leaf
from playground.programs.cobra import Command, unsimulated_flags
from playground.programs.kubeadm import configuration, credentials
from playground.programs.kubeadm.call import ADMIN_CONF, KubeadmCall, KubeadmError, residual, table
from playground.programs.kubeadm.configuration import CONFIG, ClusterConfiguration
from playground.programs.kubectl.flags import Flag
from playground.programs.machine.common import moment

_EMBEDDED = "certificate embedded in the kubeconfig file for the"
RENEWABLE = {
    "admin.conf": f"{_EMBEDDED} admin to use and for kubeadm itself",
    "apiserver": "certificate for serving the Kubernetes API",
    "apiserver-etcd-client": "certificate the apiserver uses to access etcd",
    "apiserver-kubelet-client": "certificate for the API server to connect to kubelet",
    "controller-manager.conf": f"{_EMBEDDED} controller manager to use",
    "etcd-healthcheck-client": "certificate for liveness probes to healthcheck etcd",
    "etcd-peer": "certificate for etcd nodes to communicate with each other",
    "etcd-server": "certificate for serving etcd",
    "front-proxy-client": "certificate for the front proxy client",
    "scheduler.conf": f"{_EMBEDDED} scheduler manager to use",
    "super-admin.conf": f"{_EMBEDDED} super-admin",
}
_DONE = (
    "Done renewing certificates. You must restart the kube-apiserver, kube-controller-manager, kube-scheduler "
    "and etcd, "
    "so that they can use the new certificates."
)


def new_certificate_key(call: KubeadmCall) -> str:
    return f"{keys.number_from(call.seed(), 256):064x}"


def renew(call: KubeadmCall, config: ClusterConfiguration, name: str) -> bool:
    """With a new key, and the names of the old certificate. False if that is missing."""
    if not (old := _current(call, config, name)):
        return False
    hosts = [host for kind in (x509.DNSName, x509.IPAddress) for host in certificates.alternative_names(old, kind)]
    user, groups = certificates.common_name(old.subject), certificates.organizations(old.subject)
    leaf = Leaf(
        _authority_of(name),
        user,
        tuple(groups),
        tuple(hosts),
        tuple(certificates.extension(old, x509.ExtendedKeyUsage) or ()),
    )
    authority = credentials.load_pair(call, config.folder, leaf.authority)
    pair = kubeadm.new_pair(leaf, authority, call.seed(), call.now_ms, config.validity_ms())
    if not name.endswith(".conf"):
        credentials.write_pair(call, config.folder, _file_of(name), pair)
        return True
    document = load_value(call.read(f"{FOLDER}/{name}").decode("utf-8-sig", errors="replace"), call.program.host.limits)
    data = dict(
        zip(("client-certificate-data", "client-key-data"), (base64.b64encode(it).decode() for it in pair), strict=True)
    )
    context = next(it for it in document["contexts"] if it["name"] == document["current-context"])["context"]
    users = [it | {"user": data} if it["name"] == context["user"] else it for it in document["users"]]
    call.write(f"{FOLDER}/{name}", to_yaml(document | {"users": users}).encode())
    return True


def _configuration(call: KubeadmCall, phase: str) -> ClusterConfiguration:
    path = call.flags["kubeconfig"]
    if not call.flags["config"] and call.exists(path):
        call.read(path, "failed to load admin kubeconfig: ")
        try:
            config = configuration.from_cluster(call, call.client(path), phase)
        except KubeadmError:
            call.out(
                f"[{phase}] Error reading configuration from the Cluster. Falling back to default configuration", ""
            )
        else:
            call.out("")
            return ClusterConfiguration(config.data | {"certificatesDir": call.flags["cert-dir"]})
    return configuration.local(call)


def _file_of(name: str) -> str:
    return name.replace("etcd-", "etcd/", 1) if name.startswith("etcd-") else name


def _authority_of(name: str) -> str:
    return "etcd/ca" if "etcd" in name else "front-proxy-ca" if "proxy" in name else "ca"


def _current(call: KubeadmCall, config: ClusterConfiguration, name: str) -> Certificate | None:
    path = f"{FOLDER}/{name}" if name.endswith(".conf") else f"{config.folder}/{_file_of(name)}.crt"
    if not call.exists(path):
        return None
    if not name.endswith(".conf"):
        return credentials.load_certificate(call, path)
    try:
        return certificates.load(
            read_login(call.machine.read, path, call.program.host.limits).certificate.encode("latin-1")
        )
    except KubeconfigError as error:
        raise KubeadmError(f"failed to load kubeConfig file {path}: {error}") from None


def _is_external(call: KubeadmCall, config: ClusterConfiguration, authority: str) -> bool:
    """An authority whose key is kept elsewhere."""
    if call.exists(f"{config.folder}/{authority}.key") or not call.exists(f"{config.folder}/{authority}.crt"):
        return False
    if authority == "ca":
        path = f"{config.folder}/apiserver.key"
        cause = f"failure loading key for apiserver: couldn't load the private key file {path}: "
        call.read(path, f"Error checking external CA condition for ca certificate authority: {cause}")
    return True


def _check_expiration(call: KubeadmCall) -> None:
    config = _configuration(call, "check-expiration")

    def row(name: str, authority: str, *more: str) -> list[str]:
        managed = f"{'yes' if _is_external(call, config, authority) else 'no':8}"
        if not (found := _current(call, config, name)):
            return [f"!MISSING! {name}", *[""] * (3 + len(more))]
        end_ms = certificates.end_ms(found)
        return [name, f"{moment(end_ms):%b %d, %Y %H:%M} UTC", residual(end_ms - call.now_ms), *more, managed]

    leaves = [row(name, _authority_of(name), _authority_of(name).replace("/", "-")) for name in RENEWABLE]
    authorities = [row(name.replace("/", "-"), name) for name in sorted(AUTHORITIES)]
    call.out(
        *table([["CERTIFICATE", "EXPIRES", "RESIDUAL TIME", "CERTIFICATE AUTHORITY", "EXTERNALLY MANAGED"], *leaves]),
        "",
    )
    call.out(*table([["CERTIFICATE AUTHORITY", "EXPIRES", "RESIDUAL TIME", "EXTERNALLY MANAGED"], *authorities]))


def _renew(names: list[str], call: KubeadmCall) -> None:
    call.refuse_args("kubeadm certs renew")
    config = _configuration(call, "renew")
    for name in names:
        if _is_external(call, config, _authority_of(name)):
            call.out(f"Detected external {_authority_of(name)}, {RENEWABLE[name]} can't be renewed")
        else:
            call.out(f"{RENEWABLE[name]} renewed" if renew(call, config, name) else f"MISSING! {RENEWABLE[name]}")
    call.out(*("", _DONE) * (len(names) > 1))


_FLAGS = (
    Flag("cert-dir", "Where the certificates are.", default=PKI),
    Flag("kubeconfig", "The kubeconfig to reach the cluster with.", default=ADMIN_CONF),
    CONFIG,
)
_RENEW: list[Command[KubeadmCall]] = [
    Command("all", "Renew all certificates", partial(_renew, list(RENEWABLE))),
    *(Command(name, f"Renew the {what}", partial(_renew, [name])) for name, what in RENEWABLE.items()),
]
COMMAND: Command[KubeadmCall] = Command(
    "certs",
    "Check and renew the control plane's certificates",
    aliases=["certificates"],
    subcommands=[
        Command(
            "certificate-key",
            "Print a random key for --certificate-key",
            lambda call: call.out(new_certificate_key(call)),
        ),
        Command(
            "check-expiration",
            "Show when each expires",
            _check_expiration,
            [*_FLAGS, *unsimulated_flags(valued="output")],
        ),
        Command("generate-csr", ""),
        Command("renew", "Renew certificates", flags=_FLAGS, subcommands=_RENEW),
    ],
)
