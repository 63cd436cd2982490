"""`kubeadm join`: the machine and the cluster check each other, and the kubelet gets its certificate."""

import base64
import re
from typing import NamedTuple

from playground.cluster.client import Client
from playground.cluster.client.machines import Login
from playground.machinery.clock import SECOND_MS
from playground.machinery.core import signing_requests
from playground.machinery.core.bootstrap_tokens import FORM, SIGNATURE_PREFIX, BootstrapToken
from playground.machinery.errors import NotFound, StatusError
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, condition_of, dig, name_of
from playground.machinery.pki import certificates, keys, kubeadm
from playground.machinery.pki.kubeadm import AUTHORITIES, FOLDER, KUBELET_CERTIFICATE, PKI
from playground.programs.cobra import Command, unsimulated_flags
from playground.programs.kubeadm import (
    configuration,
    credentials,
    init,
    manifests,
    node_setup,
    preflight,
    shared_certificates,
)
from playground.programs.kubeadm.call import KUBELET_CONF, KubeadmCall, KubeadmError, in_phase, unsimulated
from playground.programs.kubeadm.configuration import ClusterConfiguration
from playground.programs.kubectl.flags import Flag

PATIENCE_MS = 300 * SECOND_MS
_INFO_PATH = "/api/v1/namespaces/kube-public/configmaps/cluster-info?timeout=10s"
_SHAPE: Json = {
    "discovery": {
        "bootstrapToken": {"apiServerEndpoint": str, "token": str, "caCertHashes": [str]},
        "tlsBootstrapToken": str,
    },
    "controlPlane": {"certificateKey": str},
}
_JOINED = """
This node has joined the cluster:
* Certificate signing request was sent to apiserver and a response was received.
* The Kubelet was informed of the new secure connection details.

Run 'kubectl get nodes' on the control-plane to see this node join the cluster.
"""
_JOINED_AS_CONTROL_PLANE = f"""
This node has joined the cluster and a new control plane instance was created:

* Certificate signing request was sent to apiserver and approval was received.
* The Kubelet was informed of the new secure connection details.
* Control plane label and taint were applied to the new node.
* The Kubernetes control plane instances scaled up.
* A new etcd member was added to the local/stacked etcd cluster.

To start administering your cluster from this node, you need to run the following as a regular user:

{init.COPY_KUBECONFIG}
Run 'kubectl get nodes' to see this node join the cluster.
"""
_NOT_FOR_CONTROL_PLANE = """
One or more conditions for hosting a new control plane instance is not satisfied.

{}

Please ensure that:
* The cluster has a stable controlPlaneEndpoint address.
* The certificates that must be shared among control plane instances are provided.

"""


class _Plan(NamedTuple):
    endpoint: str
    discovery_token: str
    token: str
    pins: list[str]
    is_control_plane: bool
    certificate_key: str


def _join(call: KubeadmCall) -> None:
    plan = _plan(call)
    preflight.require_root(call)
    call.say("preflight", "Running pre-flight checks")
    taken = preflight.files(call, (KUBELET_CONF, f"{FOLDER}/bootstrap-kubelet.conf"))
    preflight.enforce(
        call,
        [*taken, *preflight.of_any_node(call), *preflight.files(call, [f"{PKI}/ca.crt"] * (not plan.is_control_plane))],
    )
    try:
        login = _discover(call, plan)
        client = call.client_for(login)
        config = configuration.from_cluster(call, client, "preflight")
    except KubeadmError as error:
        raise in_phase("preflight", error) from None
    if plan.is_control_plane:
        _prepare_control_plane(call, client, config, plan)
    _refuse_namesake(call, client)
    root = login.authority.encode("latin-1")
    call.write(f"{PKI}/ca.crt", root, 0o644)
    call.write(KUBELET_CERTIFICATE, _kubelets_certificate(call, client))
    call.write(KUBELET_CONF, kubeadm.kubelet_kubeconfig(login.server, root))
    node_setup.start_kubelet(call, configuration.stored_text(client, "kubelet-config", "kubelet"))
    node_setup.wait_for_kubelet(call, "kubelet-start")
    call.say("kubelet-start", "Waiting for the kubelet to perform the TLS Bootstrap")
    if plan.is_control_plane:
        _become_control_plane(call, config)
    call.out(_JOINED_AS_CONTROL_PLANE if plan.is_control_plane else _JOINED)


def _plan(call: KubeadmCall) -> _Plan:
    flags, document = call.flags, configuration.documents(call).get("JoinConfiguration", {})
    configuration.check_shape(document, _SHAPE, "JoinConfiguration")
    node_setup.check_identity(call, document)
    if call.args[:1] == ["phase"] or dig(document, "discovery", "file"):
        raise unsimulated("kubeadm join phase" if call.args else "discovery by file")
    given = dig(document, "discovery", "bootstrapToken", default={})
    endpoint, token = (
        "".join(call.args[:1]) or given.get("apiServerEndpoint"),
        flags["discovery-token"] or flags["token"] or given.get("token"),
    )
    if not token:
        raise KubeadmError('discovery: Invalid value: "": bootstrapToken or file must be set')
    own = flags["tls-bootstrap-token"] or flags["token"] or dig(document, "discovery", "tlsBootstrapToken") or token
    pins, problems = flags["discovery-token-ca-cert-hash"] or given.get("caCertHashes") or [], []
    if not endpoint:
        problems.append("discovery.bootstrapToken.apiServerEndpoint: Required value: API server endpoint is not set")
    if not pins and not (flags["discovery-token-unsafe-skip-ca-verification"] or given.get("unsafeSkipCAVerification")):
        problems.append(
            'discovery.bootstrapToken.caCertHashes: Invalid value: "": using token-based discovery without '
            "caCertHashes can be "
            "unsafe. Set unsafeSkipCAVerification as true in your kubeadm config file or pass "
            "--discovery-token-unsafe-skip-ca-verification flag to continue"
        )
    if endpoint and ":" not in endpoint:
        problems.append(
            f"discovery.bootstrapToken.apiServerEndpoint: Invalid value: {quote(endpoint)}: address {endpoint}: "
            "missing port in address"
        )
    for path, text in ("bootstrapToken.token", token), ("tlsBootstrapToken", own):
        problems += [f"discovery.{path}: Invalid value: {quote(text)}: the bootstrap token is invalid"] * (
            not FORM.fullmatch(text)
        )
    if problems:
        raise KubeadmError(f"[{', '.join(problems)}]" if len(problems) > 1 else problems[0])
    key = flags["certificate-key"] or dig(document, "controlPlane", "certificateKey", default="")
    return _Plan(endpoint, token, own, pins, flags["control-plane"] or "controlPlane" in document, key)


def _discover(call: KubeadmCall, plan: _Plan) -> Login:
    """Anybody may read `cluster-info`. The token's signature and the pin show that it is the right cluster's."""
    token = BootstrapToken(plan.discovery_token)

    def failure(why: str) -> KubeadmError:
        return KubeadmError(f"couldn't validate the identity of the API Server: {why}")

    if pin := next((pin for pin in plan.pins if not re.fullmatch(r"sha256:[0-9a-fA-F]{64}", pin)), None):
        why = (
            f"invalid hash {quote(pin)}, expected a 32 byte SHA-256 hash, found {len(pin.partition(':')[2]) // 2} bytes"
        )
        raise failure(
            "invalid discovery token CA certificate hash: "
            + (why if ":" in pin else 'invalid hash, expected "format:hex-value". Known format(s) are: sha256')
        )
    try:
        data = (
            call.client_for(Login(f"https://{plan.endpoint}"), _INFO_PATH)
            .get("ConfigMap", "kube-public", "cluster-info")
            .get("data", {})
        )
        problem = f"could not find a JWS signature in the cluster-info ConfigMap for token ID {quote(token.id)}"
    except (KubeadmError, StatusError) as error:
        data, problem = {}, f"failed to request the cluster-info ConfigMap: {error}"
    if not (signature := data.get(SIGNATURE_PREFIX + token.id)):
        call.program.pause(PATIENCE_MS, "the cluster to know the token")
        raise failure(problem)
    if signature != token.signature(data.get("kubeconfig", "")):
        raise failure("failed to verify JWS signature of received cluster info object, can't trust this API Server")
    found = re.search(r"certificate-authority-data: ([\w+/]+=*)\s+server: (\S+)", data["kubeconfig"])
    if not found or len(found[1]) % 4 or not (authority := certificates.load(base64.b64decode(found[1]))):
        raise failure("couldn't parse the kubeconfig file in the cluster-info ConfigMap")
    pin = kubeadm.public_key_pin(authority)
    if plan.pins and pin not in map(str.lower, plan.pins):
        raise failure(
            f"cluster CA found in cluster-info ConfigMap is invalid: none of the public keys {quote(pin)} are pinned"
        )
    return Login(found[2], certificates.pem(authority).decode(), token=plan.token)


def _refuse_namesake(call: KubeadmCall, client: Client) -> None:
    try:
        node = client.get("Node", "", call.machine.name)
    except NotFound:
        return
    if dig(condition_of(node, "Ready"), "status") == "True":
        raise in_phase(
            "kubelet-start",
            f'a Node with name {quote(name_of(node))} and status "Ready" already exists in the cluster. '
            "You must delete the existing Node or change the name of this new joining Node",
        )


def _kubelets_certificate(call: KubeadmCall, client: Client) -> bytes:
    """With its key. A real kubelet asks for it itself, with the same token."""
    key, leaf, kind = keys.ec_key(call.seed()), kubeadm.node_user(call.machine.name), signing_requests.KIND
    request = base64.b64encode(
        certificates.pem(certificates.request(certificates.name_of_user(leaf.user, leaf.groups), key))
    ).decode()
    spec = {
        "request": request,
        "signerName": signing_requests.KUBELET_CLIENT_SIGNER,
        "usages": ["digital signature", "client auth"],
    }
    name = name_of(
        client.create(
            kind,
            "",
            {"apiVersion": "certificates.k8s.io/v1", "kind": kind, "metadata": {"generateName": "csr-"}, "spec": spec},
        )
    )

    def issued() -> bytes:
        return signing_requests.certificate_of(client.get(kind, "", name))

    if not call.wait(lambda: bool(issued()), PATIENCE_MS, "the kubelet's certificate"):
        raise in_phase("kubelet-wait-bootstrap", "failed while waiting for TLS bootstrap: context deadline exceeded")
    return issued() + keys.private_pem(key)


def _prepare_control_plane(call: KubeadmCall, client: Client, config: ClusterConfiguration, plan: _Plan) -> None:
    try:
        if not config.endpoint:
            raise KubeadmError(
                "unable to add a new control plane instance to a cluster that doesn't have a stable "
                "controlPlaneEndpoint address"
            )
        for name in () if plan.certificate_key else AUTHORITIES:
            credentials.load_pair(call, PKI, name)
    except KubeadmError as error:
        raise in_phase("preflight", _NOT_FOR_CONTROL_PLANE.format(error)) from None
    call.say("preflight", "Running pre-flight checks before initializing the new control plane instance")
    preflight.enforce(
        call,
        [
            *preflight.ports(call, (6443, 2379, 2380)),
            *preflight.empty_folder(call, config.data["etcd"]["local"]["dataDir"]),
        ],
    )
    call.say("preflight", *preflight.PULLING)
    if plan.certificate_key:
        shared_certificates.download(call, client, plan.certificate_key)
    call.say("certs", f'Using certificateDir folder "{PKI}"')
    credentials.make_certificates(call, config, [name for name in credentials.FILES if name not in AUTHORITIES])
    call.say("kubeconfig", "Generating kubeconfig files", f'Using kubeconfig folder "{FOLDER}"')
    credentials.make_kubeconfigs(call, config, ("admin.conf", "controller-manager.conf", "scheduler.conf"))
    manifests.write_components(call, config)
    call.say("check-etcd", "Checking that the etcd cluster is healthy")


def _become_control_plane(call: KubeadmCall, config: ClusterConfiguration) -> None:
    peers = [f"{it.name}=https://{it.address}:2380" for it in call.machines.etcd_members()]
    call.say(
        "etcd",
        "Announced new etcd member joining to the existing etcd cluster",
        'Creating static Pod manifest for "etcd"',
    )
    call.write(manifests.path_of("etcd"), manifests.manifest(call, config, "etcd", peers))
    call.say("etcd", "Waiting for the new etcd member to join the cluster. This can take up to 40s")
    node_setup.mark_control_plane(call, call.client())
    init.wait_for_components(call, "wait-control-plane")


_FLAGS = (
    *node_setup.FLAGS,
    Flag("control-plane", "Make this machine a further control plane.", "bool"),
    Flag("discovery-token", "The token with which this machine checks the cluster."),
    Flag("discovery-token-ca-cert-hash", "The hash of the cluster authority's public key.", "slice"),
    Flag("discovery-token-unsafe-skip-ca-verification", "Join without that hash.", "bool"),
    Flag("tls-bootstrap-token", "The token with which the cluster checks this machine."),
    Flag("token", "The token for both."),
    *unsimulated_flags(valued="discovery-file skip-phases"),
)
COMMAND: Command[KubeadmCall] = Command(
    "join", "Join this machine to a cluster", _join, _FLAGS, usage="[api-server-endpoint]"
)
