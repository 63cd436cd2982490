"""kube-scheduler's start."""

from playground.cluster.node.machines.starting import StartFailed
from playground.cluster.node.runtime.components.start import ComponentStart, failed
from playground.machinery.go.golang import quote
from playground.machinery.manifests.yaml import ManifestSyntaxError, load_value
from playground.machinery.objects import Json, dig

PORT = 10259
KUBECONFIG = "/etc/kubernetes/scheduler.conf"
DEFAULT_NAME = "default-scheduler"
_API_VERSION = "kubescheduler.config.k8s.io/v1"
_FIELDS = {
    *("apiVersion", "kind", "profiles", "leaderElection", "clientConnection", "parallelism", "extenders"),
    *("percentageOfNodesToScore", "podInitialBackoffSeconds", "podMaxBackoffSeconds", "delayCacheUntilActive"),
    *("enableProfiling", "enableContentionProfiling"),
}


def start(scheduler: ComponentStart) -> None:
    """Its settings are the `names` of its profiles and the `lease` that it needs, unless those are the usual ones."""
    if scheduler.is_booting:
        scheduler.listen_securely(PORT)
        return
    flags = scheduler.flags
    scheduler.refuse(("feature-gates", "emulated-version"))
    config = _configuration(scheduler, flags["config"]) if flags.get("config") else {}
    # With a configuration file, --kubeconfig is ignored.
    path = dig(config, "clientConnection", "kubeconfig", default="") if config else flags.get("kubeconfig", "")
    settings = scheduler.login(str(path), KUBECONFIG)
    names = [str(profile.get("schedulerName") or DEFAULT_NAME) for profile in config.get("profiles") or [{}]]
    is_elected = flags.get("leader-elect", dig(config, "leaderElection", "leaderElect", default=True))
    lease = flags.get("leader-elect-resource-name") or dig(config, "leaderElection", "resourceName") or "kube-scheduler"
    scheduler.listen_securely(PORT).settings = settings | {"names": names, "lease": str(lease) if is_elected else ""}


def _configuration(scheduler: ComponentStart, path: str) -> Json:
    text = scheduler.read(path).decode("utf-8-sig", errors="replace")
    try:
        config = load_value(text, scheduler.container.limits)
    except ManifestSyntaxError as error:
        raise failed(str(error)) from None
    if not isinstance(config, dict) or not config.get("kind"):
        raise failed(f"Object 'Kind' is missing in '{text}'")
    if (config["kind"], config.get("apiVersion")) != ("KubeSchedulerConfiguration", _API_VERSION):
        raise failed(
            f"no kind {quote(str(config['kind']))} is registered for version {quote(str(config.get('apiVersion')))} "
            'in scheme "pkg/scheduler/apis/config/scheme/scheme.go:30"'
        )
    if unknown := sorted(config.keys() - _FIELDS):
        raise failed("strict decoding error: " + ", ".join(f"unknown field {quote(name)}" for name in unknown))
    profiles = config.get("profiles") or []
    if not isinstance(profiles, list) or not all(isinstance(profile, dict) for profile in profiles):
        raise failed("json: cannot unmarshal into Go struct field KubeSchedulerConfiguration.profiles")
    if config.get("extenders") or any(profile.get("plugins") or profile.get("pluginConfig") for profile in profiles):
        raise StartFailed("Error: a scheduler with other plugins or with extenders is not simulated here")
    return config
