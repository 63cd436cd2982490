"""`kubeadm init`, and those of its phases that can be run alone."""

from collections.abc import Callable, Sequence
from functools import partial

from playground.cluster.client import Client
from playground.cluster.client.machines import MANIFESTS
from playground.machinery.core.bootstrap_tokens import NODE_GROUP, BootstrapToken
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.objects import Json, dig
from playground.machinery.pki import certificates, kubeadm
from playground.machinery.pki.kubeadm import FOLDER, KUBELET_CERTIFICATE, PKI
from playground.machinery.version import PATCH_RELEASES
from playground.messages import N_
from playground.programs.cobra import Command, unsimulated_flags
from playground.programs.kubeadm import (
    configuration,
    credentials,
    manifests,
    node_setup,
    preflight,
    shared_certificates,
    tokens,
)
from playground.programs.kubeadm.call import ADMIN_CONF, KUBELET_CONF, KubeadmCall, in_phase, unsimulated
from playground.programs.kubeadm.configuration import ClusterConfiguration
from playground.programs.kubectl.flags import Flag

ONE_CLUSTER = N_(
    "A sandbox holds one cluster. Run `sudo kubeadm reset` on its control plane first, or join that cluster."
)
APPLY_PLUGIN = N_(
    "There is no internet to fetch a network plugin from. Use: `kubectl apply -f /usr/local/share/kindnet.yaml`"
)
OWN_RANGE = N_("Pods here get their addresses from 10.244.0.0/16, whatever range kubeadm is given.")
RBAC_RULES = tuple(
    f"Configured RBAC rules to allow {what}"
    for what in (
        "Node Bootstrap tokens to get nodes",
        "Node Bootstrap tokens to post CSRs in order for nodes to get long term certificate credentials",
        "the csrapprover controller automatically approve CSRs from a Node Bootstrap Token",
        "certificate rotation for all node client certificates in the cluster",
    )
)
COPY_KUBECONFIG = """\
  mkdir -p $HOME/.kube
  sudo cp -i /etc/kubernetes/admin.conf $HOME/.kube/config
  sudo chown $(id -u):$(id -g) $HOME/.kube/config
"""
_DONE = f"""
Your Kubernetes control-plane has initialized successfully!

To start using your cluster, you need to run the following as a regular user:

{COPY_KUBECONFIG}
Alternatively, if you are the root user, you can run:

  export KUBECONFIG=/etc/kubernetes/admin.conf

You should now deploy a pod network to the cluster.
Run "kubectl apply -f [podnetwork].yaml" with one of the options listed at:
  https://kubernetes.io/docs/concepts/cluster-administration/addons/
"""


def _init(call: KubeadmCall) -> None:
    call.refuse_args("kubeadm init")
    documents, config, machine = configuration.documents(call), configuration.local(call), call.machine
    own = documents.get("InitConfiguration", {})
    configuration.check_shape(own, {"bootstrapTokens": [{"token": str}]}, "InitConfiguration")
    token = tokens.checked(
        call.flags["token"]
        or next((it["token"] for it in own.get("bootstrapTokens") or ()), "")
        or tokens.generate(call)
    )
    _check(call, config, documents)
    call.say("certs", f'Using certificateDir folder "{config.folder}"')
    credentials.make_certificates(call, config)
    call.say("kubeconfig", f'Using kubeconfig folder "{FOLDER}"')
    credentials.make_kubeconfigs(call, config)
    authority = credentials.load_pair(call, config.folder, "ca")
    root, server = certificates.pem(authority.certificate), config.server(machine.address)
    call.write(
        KUBELET_CERTIFICATE,
        b"".join(kubeadm.new_pair(kubeadm.node_user(machine.name), authority, call.seed(), call.now_ms)),
    )
    call.write(KUBELET_CONF, kubeadm.kubelet_kubeconfig(server, root, machine.name))
    manifests.write_etcd(call, config)
    manifests.write_components(call, config)
    kubelet_config = _kubelet_config(call, documents)
    node_setup.start_kubelet(call, kubelet_config)
    call.say(
        "wait-control-plane",
        f'Waiting for the kubelet to boot up the control plane as static Pods from directory "{MANIFESTS}"',
    )
    node_setup.wait_for_kubelet(call, "wait-control-plane")
    wait_for_components(call, "wait-control-plane")
    client = call.client(f"{FOLDER}/super-admin.conf")
    call.machines.install_kubeadms_objects()
    configuration.upload(call, client, config)
    node_setup.upload_kubelet_config(call, client, kubelet_config)
    key = shared_certificates.upload(call, client)
    node_setup.mark_control_plane(call, client)
    _offer_token(call, client, token, kubeadm.cluster_info(server, root))
    call.say(
        "kubelet-finalize", f'Updating "{KUBELET_CONF}" to point to a rotatable kubelet client certificate and key'
    )
    _add_ons(
        call,
        config,
        [name for name in ("coredns", "kube-proxy") if not {f"addon/{name}", "addon"} & set(call.flags["skip-phases"])],
    )
    call.program.tip(APPLY_PLUGIN)
    _print_join_commands(
        call,
        config,
        f"{server.removeprefix('https://')} --token {token}",
        kubeadm.public_key_pin(authority.certificate),
        key,
    )


def _check(call: KubeadmCall, config: ClusterConfiguration, documents: dict[str, Json]) -> None:
    node_setup.check_identity(call, documents.get("InitConfiguration", {}))
    if skipped := [name for name in call.flags["skip-phases"] if name.partition("/")[0] not in ("addon", "preflight")]:
        raise unsimulated(f"skipping the phase {skipped[0]}")
    if config.version not in PATCH_RELEASES:
        raise unsimulated(f"Kubernetes {config.version}, unlike {PATCH_RELEASES[0]} to {PATCH_RELEASES[-1]},")
    if config.folder != PKI or "KubeProxyConfiguration" in documents:
        raise unsimulated("a KubeProxyConfiguration" if config.folder == PKI else "another certificatesDir")
    call.say("init", f"Using Kubernetes version: {config.version}")
    preflight.require_root(call)
    if "preflight" not in call.flags["skip-phases"]:
        call.say("preflight", "Running pre-flight checks")
        taken = (
            *preflight.ports(call, (6443, 10259, 10257)),
            *preflight.files(call, map(manifests.path_of, (*manifests.COMPONENTS, "etcd"))),
        )
        of_etcd = (
            *preflight.ports(call, (2379, 2380)),
            *preflight.empty_folder(call, config.data["etcd"]["local"]["dataDir"]),
        )
        preflight.enforce(call, [*taken, *preflight.of_any_node(call), *of_etcd])
        call.say("preflight", *preflight.PULLING)
    if any(member is not call.machine for member in call.machines.etcd_members()):
        call.program.tip(ONE_CLUSTER)
        raise unsimulated("a second cluster")
    if dig(config.data, "networking", "podSubnet", default="10.244.0.0/16") != "10.244.0.0/16":
        call.program.tip(OWN_RANGE)


def _kubelet_config(call: KubeadmCall, documents: dict[str, Json]) -> str:
    text, own = node_setup.standard_kubelet_config(), documents.get("KubeletConfiguration")
    return to_yaml(configuration.loaded(call, text) | own) if own else text


def wait_for_components(call: KubeadmCall, phase: str) -> None:
    started_ms = call.now_ms
    urls = f"{call.machine.address}:6443/livez", "127.0.0.1:10257/healthz", "127.0.0.1:10259/livez"
    call.say("control-plane-check", "Waiting for healthy control plane components. This can take up to 4m0s")
    call.say(
        "control-plane-check",
        *(f"Checking {name} at https://{url}" for name, url in zip(manifests.COMPONENTS, urls, strict=True)),
    )
    for name in (*manifests.COMPONENTS[1:], manifests.COMPONENTS[0]):
        if not call.wait(
            partial(manifests.is_healthy, call, name), max(started_ms + node_setup.PATIENCE_MS - call.now_ms, 1), name
        ):
            call.out(f"[control-plane-check] {name} is not healthy after 4m0.000381s", "")
            call.out("A control plane component may have crashed or exited when started by the container runtime.")
            raise in_phase(phase, f"failed while waiting for the control plane to start: {name} check failed")
        call.say("control-plane-check", f"{name} is healthy after {(call.now_ms - started_ms) / 1000:g}s")


def _offer_token(call: KubeadmCall, client: Client, token: str, cluster_info: str) -> None:
    description = "The default bootstrap token generated by 'kubeadm init'."
    call.say(
        "bootstrap-token",
        f"Using token: {token}",
        "Configuring bootstrap tokens, cluster-info ConfigMap, RBAC Roles",
        *RBAC_RULES,
    )
    tokens.store(
        client,
        BootstrapToken(
            token, tokens.expiration(call, call.flags["token-ttl"]), tokens.USAGES, (NODE_GROUP,), description
        ),
    )
    call.say("bootstrap-token", 'Creating the "cluster-info" ConfigMap in the "kube-public" namespace')
    configuration.store_text(client, "cluster-info", "kubeconfig", cluster_info, "kube-public")


def _add_ons(call: KubeadmCall, config: ClusterConfiguration, names: Sequence[str]) -> None:
    call.client()
    for name in names:
        call.machines.install_add_on(name, config.version)
        call.say("addons", f"Applied essential addon: {name.replace('coredns', 'CoreDNS')}")


def _print_join_commands(call: KubeadmCall, config: ClusterConfiguration, target: str, pin: str, key: str) -> None:
    command = f"kubeadm join {target} \\\n\t--discovery-token-ca-cert-hash {pin} "
    call.out(_DONE)
    if config.endpoint and key:
        call.out(
            "You can now join any number of control-plane nodes running the following command on each as root:", ""
        )
        call.out(f"  {command}\\\n\t--control-plane --certificate-key {key}", "")
    elif config.endpoint:
        call.out("You can now join any number of control-plane nodes by copying certificate authorities")
        call.out(
            "and service account keys on each node and then running the following as root:",
            "",
            f"  {command}\\\n\t--control-plane ",
            "",
        )
    call.out("Then you can join any number of worker nodes by running the following on each as root:", "", command)


def _phase(name: str, summary: str, run: Callable[[KubeadmCall, ClusterConfiguration], object]) -> Command[KubeadmCall]:
    def alone(call: KubeadmCall) -> None:
        call.refuse_args(f"kubeadm init phase {name}")
        run(call, configuration.local(call))

    return Command(name, summary, alone)


def _group(
    name: str,
    summary: str,
    run: Callable[[KubeadmCall, ClusterConfiguration, Sequence[str]], None],
    parts: dict[str, str],
    before: str = "",
) -> Command[KubeadmCall]:
    """A phase with a subcommand for each part, and `all`."""

    def run_parts(chosen: list[str], call: KubeadmCall, config: ClusterConfiguration) -> None:
        call.say(name, *[before.format(config.folder)] * bool(before and len(chosen) > 1))
        run(call, config, chosen)

    each = (_phase(word, f"Only {part}", partial(run_parts, [part])) for word, part in parts.items())
    return Command(
        name, summary, subcommands=[_phase("all", "All of them", partial(run_parts, list(parts.values()))), *each]
    )


_PHASES: list[Command[KubeadmCall]] = [
    _group("addon", "Install CoreDNS and kube-proxy", _add_ons, {name: name for name in ("coredns", "kube-proxy")}),
    _group(
        *("certs", "Make the certificates that are missing", credentials.make_certificates),
        {name.replace("/", "-"): name for name in credentials.FILES},
        'Using certificateDir folder "{}"',
    ),
    _group(
        *("control-plane", "Write the components' manifests", manifests.write_components),
        {name.removeprefix("kube-"): name for name in manifests.COMPONENTS},
    ),
    Command("etcd", "Write etcd's manifest", subcommands=[_phase("local", "For a local etcd", manifests.write_etcd)]),
    _group(
        *("kubeconfig", "Make the kubeconfigs that are missing", credentials.make_kubeconfigs),
        {name.removesuffix(".conf"): name for name in credentials.KUBECONFIGS},
        f'Using kubeconfig folder "{FOLDER}"',
    ),
    _phase(
        "mark-control-plane",
        "Label and taint this node",
        lambda call, _: node_setup.mark_control_plane(call, call.client()),
    ),
    _phase(
        "upload-certs",
        "Store the authorities in a Secret",
        lambda call, _: shared_certificates.upload(call, call.client()),
    ),
    Command(
        "upload-config",
        "Store the configuration in the cluster",
        subcommands=[
            _phase("kubeadm", "kubeadm's own", lambda call, config: configuration.upload(call, call.client(), config))
        ],
    ),
    *(
        Command(name, "")
        for name in ("preflight", "kubelet-start", "bootstrap-token", "kubelet-finalize", "show-join-command")
    ),
]
_FLAGS = (
    *node_setup.FLAGS,
    Flag("apiserver-cert-extra-sans", "Further names and addresses for the API server's certificate.", "slice"),
    Flag("cert-dir", "Where the certificates go.", default=PKI),
    Flag("control-plane-endpoint", "The one name or address of all control planes."),
    Flag("image-repository", "Where the images come from."),
    Flag("kubernetes-version", "The version of the control plane."),
    Flag("pod-network-cidr", "The range of the pods' addresses."),
    Flag("service-cidr", "The range of the Services' addresses."),
    Flag("service-dns-domain", "The cluster's domain."),
    Flag("skip-phases", "Leave out preflight, addon, addon/coredns or addon/kube-proxy.", "slice"),
    Flag("token", "The first bootstrap token."),
    Flag("token-ttl", "How long that lasts. 0 is for ever.", "duration", default=tokens.TTL_MS),
    Flag("upload-certs", "Store the authorities in a Secret, for further control planes.", "bool"),
    Flag("kubeconfig", "", default=ADMIN_CONF, simulated=False),
    *unsimulated_flags("skip-token-print skip-certificate-key-print", "feature-gates"),
)
COMMAND: Command[KubeadmCall] = Command(
    "init",
    "Set up a control plane on this machine",
    _init,
    _FLAGS,
    [Command("phase", "Run one step of it", subcommands=_PHASES)],
)
