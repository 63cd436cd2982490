"""`kubectl config set-cluster` and `set-credentials`."""

import posixpath

from playground.machinery.go.golang import quote
from playground.machinery.objects import Json
from playground.programs.kubectl import kubeconfig
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.config.arguments import embedded, expect_args
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag

_EMBED = Flag("embed-certs", "Store the content of the certificate and key files, and not their paths.", "bool")


def set_cluster(call: KubectlCall) -> None:
    flags = call.flags
    name = _name(call, "cluster")
    if flags["insecure-skip-tls-verify"] and flags["certificate-authority"]:
        raise KubectlError("you cannot specify a certificate authority and insecure mode at the same time")
    if flags["embed-certs"] and not flags["certificate-authority"]:
        raise KubectlError("you must specify a --certificate-authority to embed")
    loaded = kubeconfig.load(call.context, flags)
    cluster = loaded.merged["clusters"].setdefault(name, {})
    cluster |= _given(call, "server", "proxy-url", "tls-server-name", "insecure-skip-tls-verify")
    if flags["insecure-skip-tls-verify"]:
        cluster |= {"certificate-authority": "", "certificate-authority-data": ""}
    cluster |= _file_field(call, "certificate-authority", loaded.origin("clusters", name))
    if flags["certificate-authority"]:
        cluster["insecure-skip-tls-verify"] = False
    loaded.save()
    call.out(f"Cluster {quote(name)} set.\n")


def set_credentials(call: KubectlCall) -> None:
    flags = call.flags
    name = _name(call, "user")
    basic = flags["username"] or flags["password"]
    if flags["token"] and basic:
        raise KubectlError(
            "you cannot specify more than one authentication method at the same time: --token, --username/--password"
        )
    if flags["embed-certs"] and not flags["client-certificate"] and not flags["client-key"]:
        raise KubectlError("you must specify a --client-certificate or --client-key to embed")
    loaded = kubeconfig.load(call.context, flags)
    user = loaded.merged["users"].setdefault(name, {})
    for field in ("client-certificate", "client-key"):
        user |= _file_field(call, field, loaded.origin("users", name))
    if flags["token"] or basic:
        user |= {"token": ""} if basic else {"username": "", "password": ""}
    user |= _given(call, "token", "username", "password")
    loaded.save()
    call.out(f"User {quote(name)} set.\n")


def _name(call: KubectlCall, noun: str) -> str:
    (name,) = expect_args(call, 1)
    if not name:
        raise KubectlError(f"you must specify a non-empty {noun} name")
    return name


def _given(call: KubectlCall, *names: str) -> Json:
    return {name: call.flags[name] for name in names if call.flags.given(name)}


def _file_field(call: KubectlCall, field: str, config_path: str) -> Json:
    """A certificate or key: its content, or its path, which is relative if it lies in the kubeconfig's folder."""
    path = call.flags[field]
    if not path:
        return _given(call, field)
    if call.flags["embed-certs"]:
        if not call.context.files.exists(path):
            raise KubectlError(f"could not stat {field} file {path}: stat {path}: no such file or directory")
        return {field: "", f"{field}-data": embedded(call, path)}
    here = call.context.env.get("PWD", "/home/learner")
    path, config_path = (posixpath.normpath(posixpath.join(here, each)) for each in (path, config_path))
    return {field: path.removeprefix(posixpath.dirname(config_path) + "/"), f"{field}-data": ""}


COMMANDS = (
    KubectlCommand(
        "set-cluster",
        "Add a cluster, or change the given fields of one",
        set_cluster,
        usage="NAME [--server=ADDRESS] [--certificate-authority=FILE] [--insecure-skip-tls-verify]",
        examples=[("Add a cluster", "kubectl config set-cluster test --server=https://test.example.com:6443")],
        flags=(
            Flag("certificate-authority", "A file with the certificate of the cluster's authority."),
            Flag("insecure-skip-tls-verify", "Do not check this cluster's certificate.", "bool"),
            Flag("proxy-url", "A proxy through which to reach the cluster."),
            Flag("server", "The address of the cluster's API server."),
            Flag("tls-server-name", "The name to expect in the server's certificate."),
            _EMBED,
        ),
        completes="clusters",
    ),
    KubectlCommand(
        "set-credentials",
        "Add a user, or change the given fields of one",
        set_credentials,
        usage="NAME [--client-certificate=FILE] [--client-key=FILE] [--token=TOKEN]",
        examples=[
            ("Add a user", "kubectl config set-credentials dev --client-certificate=dev.crt --client-key=dev.key")
        ],
        flags=(
            Flag("client-certificate", "A file with the user's certificate."),
            Flag("client-key", "A file with the user's key."),
            Flag("password", "The password for basic authentication."),
            Flag("token", "The user's bearer token."),
            Flag("username", "The name for basic authentication."),
            _EMBED,
            Flag("auth-provider", "The name of an authentication provider.", simulated=False),
            Flag("auth-provider-arg", "KEY=VALUE settings for that provider.", "slice", simulated=False),
            Flag("exec-command", "A program that prints the user's credentials.", simulated=False),
            Flag("exec-api-version", "The API version which that program speaks.", simulated=False),
            Flag("exec-arg", "Arguments for that program.", "slice", simulated=False),
            Flag("exec-env", "KEY=VALUE variables for that program.", "array", simulated=False),
            Flag("exec-interactive-mode", "Whether that program may read standard input.", simulated=False),
            Flag("exec-provide-cluster-info", "Tell that program about the cluster.", "bool", simulated=False),
        ),
        completes="users",
    ),
)
