"""`kubeadm upgrade`, between the patch releases of one minor version."""

import re
from functools import partial

from playground.cluster.client import Client
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.well_known import CONTROL_PLANE
from playground.machinery.go.golang import quote
from playground.machinery.objects import condition_of, dig, name_of
from playground.machinery.pki.kubeadm import FOLDER
from playground.machinery.version import PATCH_RELEASES
from playground.programs.cobra import Command, unsimulated_flags
from playground.programs.kubeadm import certs, configuration, init, manifests, node_setup, preflight
from playground.programs.kubeadm.call import (
    ADMIN_CONF,
    KUBELET_CONF,
    KubeadmCall,
    KubeadmError,
    in_phase,
    table,
    unsimulated,
)
from playground.programs.kubeadm.configuration import ClusterConfiguration
from playground.programs.kubectl.flags import Flag
from playground.programs.machine.common import moment

PATIENCE_MS = 300 * SECOND_MS
_CERTIFICATES = {
    "etcd": ("etcd-server", "etcd-peer", "etcd-healthcheck-client"),
    "kube-apiserver": ("apiserver", "apiserver-kubelet-client", "front-proxy-client", "apiserver-etcd-client"),
    "kube-controller-manager": ("controller-manager.conf",),
    "kube-scheduler": ("scheduler.conf",),
}
_RULE = "_" * 69
_COMPONENT_CONFIGS = f"""
The table below shows the current state of component configs as understood by this version of kubeadm.
Configs that have a "yes" mark in the "MANUAL UPGRADE REQUIRED" column require manual config upgrade or
resetting to kubeadm defaults before a successful upgrade can be performed. The version to manually
upgrade to is denoted in the "PREFERRED VERSION" column.

API GROUP                 CURRENT VERSION   PREFERRED VERSION   MANUAL UPGRADE REQUIRED
kubeproxy.config.k8s.io   v1alpha1          v1alpha1            no
kubelet.config.k8s.io     v1beta1           v1beta1             no
{_RULE}
"""


def _plan(call: KubeadmCall) -> None:
    call.say("preflight", "Running pre-flight checks.")
    preflight.require_root(call)
    client = _admin(call)
    config = configuration.from_cluster(call, client, "upgrade/config")
    _check_health(call, client)
    target, current = _target(call.args[0]) if call.args else PATCH_RELEASES[-1], _cluster_version(client, config)
    call.say("upgrade", "Fetching available versions to upgrade to")
    versions = f"Cluster version: {current[1:]}", f"kubeadm version: {call.version}", f"Target version: {target}"
    call.say("upgrade/versions", *versions, f"Latest version in the v1.34 series: {target}")
    if _numbers(target) <= _numbers(current):
        call.out("")
        return
    header = "COMPONENT", "NODE", "CURRENT", "TARGET"
    kubelets = [
        ("kubelet", name_of(it), dig(it, "status", "nodeInfo", "kubeletVersion", default=""), target)
        for it in client.list("Node")
    ]
    call.out(
        "",
        "Components that must be upgraded manually after you have upgraded the control plane with 'kubeadm "
        "upgrade apply':",
    )
    call.out(*table([header, *kubelets]), "", "Upgrade to the latest version in the v1.34 series:", "")
    rows = [
        (name, node, tag, target) for name in manifests.COMPONENTS for node, tag in _tags(client, f"component={name}")
    ]
    rows += [
        ("kube-proxy", "", current[1:], target),
        *(("CoreDNS", "", tag, "v1.12.1") for _, tag in _tags(client, "k8s-app=kube-dns")[:1]),
    ]
    call.out(
        *table([header, *rows, *(("etcd", node, tag, "3.6.5-0") for node, tag in _tags(client, "component=etcd"))]), ""
    )
    call.out(
        "You can now apply the upgrade by executing the following command:", "", f"\tkubeadm upgrade apply {target}", ""
    )
    if target != call.version:
        call.out(f"Note: Before you can perform this upgrade, you have to update kubeadm to {target}.", "")
    call.out(_RULE, "", _COMPONENT_CONFIGS)


def _apply(call: KubeadmCall) -> None:
    if len(call.args) != 1:
        raise KubeadmError(
            f"{'too many' if call.args else 'missing one or more required'} arguments. Required arguments: [version]"
        )
    client, target = _admin(call), _target(call.args[0])
    config = configuration.from_cluster(call, client, "upgrade")
    call.say("upgrade/preflight", "Running preflight checks")
    preflight.require_root(call)
    _check_health(call, client)
    call.say("upgrade/preflight", f"You have chosen to upgrade the cluster version to {quote(target)}")
    call.say(
        "upgrade/versions", f"Cluster version: {_cluster_version(client, config)}", f"kubeadm version: {call.version}"
    )
    _check_skew(call, target)
    if not call.flags["yes"] and not call.flags["force"]:
        call.confirms("upgrade")
    call.say("upgrade/preflight", *preflight.PULLING)
    config = ClusterConfiguration(config.data | {"kubernetesVersion": target})
    call.say(
        "upgrade/control-plane",
        f"Upgrading your static Pod-hosted control plane to version {quote(target)} (timeout: 5m0s)...",
    )
    _upgrade_control_plane(call, config)
    client = call.client()
    configuration.upload(call, client, config)
    node_setup.upload_kubelet_config(call, client, configuration.stored_text(client, "kubelet-config", "kubelet"))
    call.say("upgrade/kubeconfig", "The kubeconfig files for this node were successfully upgraded!")
    _upgrade_kubelet_config(call, client)
    call.say("upgrade/bootstrap-token", "Configuring bootstrap token and cluster-info RBAC rules")
    call.say("bootstrap-token", *init.RBAC_RULES)
    _upgrade_add_ons(call, client, config)
    call.out("", f"[upgrade] SUCCESS! A control plane node of your cluster was upgraded to {quote(target)}.", "")
    call.say("upgrade", "Now please proceed with upgrading the rest of the nodes by following the right order.")


def _node(call: KubeadmCall) -> None:
    call.refuse_args("kubeadm upgrade node")
    is_control_plane = call.exists(manifests.path_of("kube-apiserver"))
    client = _admin(call, ADMIN_CONF if is_control_plane else KUBELET_CONF)
    config, skipping = configuration.from_cluster(call, client, "upgrade"), "Not a control plane node."
    call.say("upgrade/preflight", "Running pre-flight checks")
    preflight.require_root(call)
    if is_control_plane:
        call.say("upgrade/preflight", *preflight.PULLING)
        call.say(
            "upgrade/control-plane",
            f"Upgrading your Static Pod-hosted control plane instance to version {quote(config.version)}...",
        )
        _upgrade_control_plane(call, config)
        call.say("upgrade/kubeconfig", "The kubeconfig files for this node were successfully upgraded!")
        _upgrade_kubelet_config(call, client)
        _upgrade_add_ons(call, call.client(), config)
        return
    call.say("upgrade/preflight", f"Skipping prepull. {skipping}")
    call.out(*(f"[upgrade/{phase}] Skipping phase. {skipping}" for phase in ("control-plane", "kubeconfig")))
    _upgrade_kubelet_config(call, client)
    call.say("upgrade/addon", *(f"Skipping the addon/{name} phase. {skipping}" for name in ("coredns", "kube-proxy")))


def _admin(call: KubeadmCall, usual: str = ADMIN_CONF) -> Client:
    path = call.flags["kubeconfig"] or usual
    return call.client(
        path, f"couldn't create a Kubernetes client from file {quote(path)}: failed to load admin kubeconfig: "
    )


def _target(text: str) -> str:
    if not re.fullmatch(r"v?\d{1,4}\.\d{1,4}\.\d{1,4}", text):
        raise KubeadmError(
            f"version {quote(text)} doesn't match patterns for neither semantic version nor labels (stable, "
            "latest, ...)"
        )
    return f"v{text.removeprefix('v')}"


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", version)]


def _tags(client: Client, selector: str) -> list[tuple[str, str]]:
    """Each pod's node, and the tag of its image."""
    pods = client.list("Pod", "kube-system", label_selector=selector)
    return [(it["spec"].get("nodeName", ""), it["spec"]["containers"][0]["image"].rpartition(":")[2]) for it in pods]


def _cluster_version(client: Client, config: ClusterConfiguration) -> str:
    return min((tag for _, tag in _tags(client, "component=kube-apiserver")), key=_numbers, default=config.version)


def _check_health(call: KubeadmCall, client: Client) -> None:
    call.say("upgrade", "Running cluster health checks")
    nodes = client.list("Node", label_selector=CONTROL_PLANE)
    unready = " ".join(name_of(it) for it in nodes if dig(condition_of(it, "Ready"), "status") != "True")
    findings = [("ControlPlaneNodesReady", f"there are NotReady control-planes in the cluster: [{unready}]")] * bool(
        unready
    )
    missing = " ".join(path for path in map(manifests.path_of, manifests.COMPONENTS) if not call.exists(path))
    preflight.enforce(
        call,
        findings
        + [
            (
                "StaticPodManifest",
                "The control plane seems to be Static Pod-hosted, but some of the manifests don't seem to "
                f"exist on disk: [{missing}]",
            )
        ]
        * bool(missing),
    )


def _check_skew(call: KubeadmCall, target: str) -> None:
    invalid, wanted, own = "the version argument is invalid due to these", _numbers(target), _numbers(call.version)
    advice = f"Specified version to upgrade to {quote(target)} is"
    if wanted[:2] > own[:2]:
        why = (
            f"{advice} at least one minor release higher than the kubeadm minor release ({wanted[1]} > "
            f"{own[1]}). Such an upgrade is not supported"
        )
        raise in_phase(
            "preflight",
            f"{invalid} fatal errors:\n\n\t- {why}\n\nPlease fix the misalignments highlighted above and try "
            "upgrading again",
        )
    if wanted > own and not call.flags["force"]:
        why = (
            f"{advice} higher than the kubeadm version {quote(call.version)}. Upgrade kubeadm first using the "
            "tool you used to install kubeadm"
        )
        raise in_phase("preflight", f"{invalid} errors:\n\n\t- {why}\n\nCan be bypassed if you pass the --force flag")
    if target not in PATCH_RELEASES:
        raise unsimulated(f"Kubernetes {target}, unlike {PATCH_RELEASES[0]} to {PATCH_RELEASES[-1]},")


def _upgrade_control_plane(call: KubeadmCall, config: ClusterConfiguration) -> None:
    """The manifests are made anew from the configuration, so what was edited in them by hand is lost."""
    backups = f"{FOLDER}/tmp/kubeadm-backup-manifests-{moment(call.now_ms):%Y-%m-%d-%H-%M-%S}"
    say = partial(call.say, "upgrade/staticpods")
    say(f'Writing new Static Pod manifests to "{FOLDER}/tmp/kubeadm-upgraded-manifests{call.program.roll()}"')
    for name in (
        *["etcd"] * (call.flags["etcd-upgrade"] and call.exists(manifests.path_of("etcd"))),
        *manifests.COMPONENTS,
    ):
        path, new = manifests.path_of(name), manifests.manifest(call, config, name)
        old, started_ms = call.read(path), call.now_ms
        say(f"Preparing for {quote(name)} upgrade")
        if configuration.loaded(call, old.decode(errors="replace")) == configuration.loaded(call, new.decode()):
            say(f"Current and new manifests of {name} are equal, skipping upgrade")
        else:
            for certificate in _CERTIFICATES[name] if call.flags["certificate-renewal"] else ():
                say(*[f"Renewing {certificate} certificate"] * certs.renew(call, config, certificate))
            call.write(f"{backups}/{name}.yaml", old)
            call.write(path, new)
            say(f'Moving new manifest to "{path}" and backing up old manifest to "{backups}/{name}.yaml"')
            say("Waiting for the kubelet to restart the component", "This can take up to 5m0s")
            if not call.wait(partial(manifests.is_healthy, call, name, started_ms), PATIENCE_MS, f"{name} to restart"):
                call.write(path, old)
                cause = (
                    "kubeadm has tried to recover everything into the earlier state. Errors faced: timed out "
                    "waiting for the condition"
                )
                raise in_phase("control-plane", f"couldn't upgrade control plane. {cause}")
            call.say(
                "apiclient", f"Found {len(call.machines.etcd_members()) or 1} Pods for label selector component={name}"
            )
            say(f"Component {quote(name)} upgraded successfully!")
        call.say("upgrade/etcd", *["Waiting for etcd to become available"] * (name == "etcd"))
    for name in ("admin.conf", "super-admin.conf") if call.flags["certificate-renewal"] else ():
        certs.renew(call, config, name)
    call.say("upgrade/control-plane", "The control plane instance for this node was successfully upgraded!")


def _upgrade_kubelet_config(call: KubeadmCall, client: Client) -> None:
    backup = f"{FOLDER}/tmp/kubeadm-kubelet-config{call.program.roll()}/config.yaml"
    text = configuration.stored_text(client, "kubelet-config", "kubelet")
    call.say("upgrade", f"Backing up kubelet config file to {backup}")
    call.write(backup, call.read(node_setup.KUBELET_CONFIG), 0o644)
    node_setup.write_kubelet_config(call, text)
    call.say("upgrade/kubelet-config", "The kubelet configuration for this node was successfully upgraded!")


def _upgrade_add_ons(call: KubeadmCall, client: Client, config: ClusterConfiguration) -> None:
    if behind := " ".join(node for node, tag in _tags(client, "component=kube-apiserver") if tag != config.version):
        call.say(
            "upgrade/addon",
            f"Skipping upgrade of addons because control plane instances [{behind}] have not been upgraded",
        )
        return
    image = {"name": "kube-proxy", "image": f"registry.k8s.io/kube-proxy:{config.version}"}
    call.say("addons", "Applied essential addon: CoreDNS")
    if client.list("DaemonSet", "kube-system", field_selector="metadata.name=kube-proxy"):
        client.patch(
            "DaemonSet",
            "kube-system",
            "kube-proxy",
            {"spec": {"template": {"spec": {"containers": [image]}}}},
            "strategic",
        )
        call.say("addons", "Applied essential addon: kube-proxy")


_COMMON = (
    Flag("kubeconfig", "The kubeconfig to reach the cluster with."),
    preflight.IGNORE,
    *unsimulated_flags("dry-run print-config", "config patches skip-phases output"),
)
_CHANGING = (
    Flag("certificate-renewal", "Renew the certificates of the components that change.", "bool", default=True),
    Flag("etcd-upgrade", "Upgrade etcd too.", "bool", default=True),
)
_ASKING = (
    Flag("yes", "Do not ask.", "bool", "y"),
    Flag("force", "Do not ask, and allow a version above kubeadm's.", "bool", "f"),
)
COMMAND: Command[KubeadmCall] = Command(
    "upgrade",
    "Upgrade the cluster",
    flags=_COMMON,
    subcommands=[
        Command("apply", "Upgrade the first control plane", _apply, (*_CHANGING, *_ASKING), usage="<version>"),
        Command("diff", ""),
        Command("node", "Upgrade any other machine", _node, _CHANGING),
        Command("plan", "Show what can be upgraded", _plan, usage="[version]"),
    ],
)
