"""`helm env`."""

from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.repositories.local import Repositories


def run(call: HelmCall) -> None:
    flags, repositories = call.flags, Repositories(call)
    settings = {
        **{f"{kind}_HOME": call.home(kind) for kind in ("CACHE", "CONFIG", "DATA")},
        "BIN": "helm",
        "BURST_LIMIT": flags["burst-limit"],
        "QPS": "0.00",
        "MAX_HISTORY": 10,
        "CONTENT_CACHE": f"{call.home('CACHE')}/content",
        "PLUGINS": f"{call.home('DATA')}/plugins",
        "DEBUG": str(flags["debug"]).lower(),
        "NAMESPACE": call.namespace,
        "KUBEAPISERVER": flags["kube-apiserver"],
        "KUBECAFILE": "",
        "KUBETLS_SERVER_NAME": "",
        "KUBEASGROUPS": ",".join(flags["kube-as-group"]),
        "KUBEASUSER": flags["kube-as-user"],
        "KUBECONTEXT": call.kubectl.flags["context"],
        "KUBETOKEN": call.kubectl.flags["token"],
        "KUBEINSECURE_SKIP_TLS_VERIFY": str(flags["kube-insecure-skip-tls-verify"]).lower(),
        "REGISTRY_CONFIG": f"{call.home('CONFIG')}/registry/config.json",
        "REPOSITORY_CACHE": repositories.cache_path,
        "REPOSITORY_CONFIG": repositories.config_path,
    }
    named = {f"HELM_{name}": settings[name] for name in sorted(settings)}
    if call.args:
        call.out(f"{named.get(call.args[0], '')}\n")
    else:
        call.out("".join(f'{name}="{value}"\n' for name, value in named.items()))


COMMAND = HelmCommand("env", "Print helm's settings", run, counts=(0, 1))
