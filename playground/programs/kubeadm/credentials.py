"""Making a control plane's certificates and kubeconfigs: the phases `certs` and `kubeconfig`."""

from collections.abc import Iterable

from cryptography import x509

from playground.cluster.client.machines import KubeconfigError, read_login
from playground.machinery.go.golang import quote
from playground.machinery.pki import certificates, keys, kubeadm, trust
from playground.machinery.pki.certificates import Authority, Certificate
from playground.machinery.pki.kubeadm import AUTHORITIES, BACKDATE_MS, FOLDER, USERS, Leaf
from playground.programs.kubeadm.call import KubeadmCall, KubeadmError, in_phase
from playground.programs.kubeadm.configuration import ClusterConfiguration

FILES = (
    *("ca", "apiserver", "apiserver-kubelet-client", "front-proxy-ca", "front-proxy-client"),
    *("etcd/ca", "etcd/server", "etcd/peer", "etcd/healthcheck-client", "apiserver-etcd-client", "sa"),
)
KUBECONFIGS = ("admin.conf", "super-admin.conf", "kubelet.conf", "controller-manager.conf", "scheduler.conf")


def load_certificate(call: KubeadmCall, path: str) -> Certificate:
    before = f"couldn't load the certificate file {path}: "
    if not (found := certificates.load(call.read(path, before))):
        raise KubeadmError(f"{before}error reading {path}: data does not contain any valid RSA or ECDSA certificates")
    return found


def load_pair(call: KubeadmCall, folder: str, name: str) -> Authority:
    path = f"{folder}/{name}.key"
    try:
        certificate = load_certificate(call, f"{folder}/{name}.crt")
        key = keys.load_private(call.read(path, before := f"couldn't load the private key file {path}: "))
        if not key:
            raise KubeadmError(f"{before}data does not contain a valid RSA or ECDSA private key")
    except KubeadmError as error:
        raise KubeadmError(f"failure loading {name} certificate: {error}") from None
    return Authority(certificate, key)


def write_pair(call: KubeadmCall, folder: str, name: str, pair: tuple[bytes, bytes]) -> None:
    call.write(f"{folder}/{name}.key", pair[1])
    call.write(f"{folder}/{name}.crt", pair[0], 0o644)


def make_certificates(call: KubeadmCall, config: ClusterConfiguration, names: Iterable[str] = FILES) -> None:
    """Those that exist are kept, if they are right."""
    for name in names:
        try:
            _make_account_key(call, config.folder) if name == "sa" else _make_certificate(call, config, name)
        except KubeadmError as error:
            raise in_phase(f"certs/{name.replace('/', '-')}", error) from None


def make_kubeconfigs(call: KubeadmCall, config: ClusterConfiguration, names: Iterable[str] = KUBECONFIGS) -> None:
    machine = call.machine
    for name in names:
        path, phase = f"{FOLDER}/{name}", f"kubeconfig/{name.removesuffix('.conf')}"
        try:
            authority = load_pair(call, config.folder, "ca")
            login = read_login(machine.read, path, call.program.host.limits) if call.exists(path) else None
        except (KubeadmError, KubeconfigError) as error:
            raise in_phase(phase, error) from None
        if login and certificates.load(login.authority.encode("latin-1")) != authority.certificate:
            raise in_phase(
                phase,
                f"a kubeconfig file {quote(path)} exists but does not contain a trusted CA in its current "
                "context's cluster",
            )
        call.say(
            "kubeconfig",
            f"Using existing kubeconfig file: {quote(path)}" if login else f"Writing {quote(name)} kubeconfig file",
        )
        if not login:
            server = config.server(machine.address) if "admin" in name else f"https://{machine.address}:6443"
            leaf = USERS.get(name) or kubeadm.node_user(machine.name)
            call.write(path, kubeconfig_for(call, config, leaf, server, config.validity_ms()))


def kubeconfig_for(call: KubeadmCall, config: ClusterConfiguration, leaf: Leaf, server: str, validity_ms: int) -> bytes:
    authority = load_pair(call, config.folder, "ca")
    pair = kubeadm.new_pair(leaf, authority, call.seed(), call.now_ms, validity_ms)
    return kubeadm.kubeconfig(
        server, certificates.pem(authority.certificate), leaf.user, pair, config.data["clusterName"]
    )


def _make_certificate(call: KubeadmCall, config: ClusterConfiguration, name: str) -> None:
    folder, machine = config.folder, call.machine
    exists = call.exists(f"{folder}/{name}.crt") or call.exists(f"{folder}/{name}.key")
    if name in AUTHORITIES and exists:
        load_pair(call, folder, name)
        call.say("certs", f"Using existing {name} certificate authority")
    elif name in AUTHORITIES:
        period_ms = call.now_ms - BACKDATE_MS, call.now_ms + config.validity_ms(of_authority=True)
        made = kubeadm.new_authority(AUTHORITIES[name], call.seed(), period_ms)
        write_pair(call, folder, name, (certificates.pem(made.certificate), keys.private_pem(made.key)))
        call.say("certs", f"Generating {quote(name)} certificate and key")
    else:
        leaf = kubeadm.leaves(machine.name, machine.address, config.hosts)[name]
        (_check_leaf if exists else _make_leaf)(call, config, name, leaf, load_pair(call, folder, leaf.authority))


def _make_leaf(call: KubeadmCall, config: ClusterConfiguration, name: str, leaf: Leaf, authority: Authority) -> None:
    write_pair(
        call, config.folder, name, kubeadm.new_pair(leaf, authority, call.seed(), call.now_ms, config.validity_ms())
    )
    call.say("certs", f"Generating {quote(name)} certificate and key")
    if hosts := certificates.host_names(leaf.hosts):
        names, addresses = (
            " ".join(str(it.value) for it in hosts if isinstance(it, kind)) for kind in (x509.DNSName, x509.IPAddress)
        )
        call.say("certs", f"{name} serving cert is signed for DNS names [{names}] and IPs [{addresses}]")


def _check_leaf(call: KubeadmCall, config: ClusterConfiguration, name: str, leaf: Leaf, authority: Authority) -> None:
    try:
        found = load_pair(call, config.folder, name).certificate
    except KubeadmError as error:
        raise KubeadmError(
            f"failed to write or validate certificate {quote(name.replace('/', '-'))}: {error}"
        ) from None
    if not trust.has_signed(authority.certificate, found):
        raise KubeadmError(
            f"[certs] certificate {name} not signed by CA certificate {leaf.authority}: {trust.UNKNOWN_AUTHORITY}"
        )
    if problem := next(filter(None, (trust.host_error(found, host) for host in leaf.hosts)), None):
        raise KubeadmError(
            f"failed to write or validate certificate {quote(name)}: certificate {name} is invalid: {problem}"
        )
    call.say("certs", f"Using existing {name} certificate and key on disk")


def _make_account_key(call: KubeadmCall, folder: str) -> None:
    if call.exists(f"{folder}/sa.key"):
        call.say("certs", 'Using the existing "sa" key')
        return
    key = keys.rsa_key(call.seed())
    call.write(f"{folder}/sa.key", keys.private_pem(key))
    call.write(f"{folder}/sa.pub", keys.public_pem(key.public_key()))
    call.say("certs", 'Generating "sa" key and public key')
