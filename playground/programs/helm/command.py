"""How a command of helm is declared, and what it is handed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from playground.cluster.client import Client
from playground.host.files import Files
from playground.host.users import HOME
from playground.limits import Limits
from playground.machinery.dice import Dice
from playground.programs.helm.errors import HelmError, log_line, on_file
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.context import Context
from playground.programs.kubectl.errors import Fatal, KubectlError
from playground.programs.kubectl.flags import Flag, Flags, parse

Argument = Literal["release", "chart", "repository", "address", "file", "word"]
_KUBECTL_FLAGS = {
    "kubeconfig": "kubeconfig",
    "kube-context": "context",
    "kube-apiserver": "server",
    "kube-token": "token",
    "kube-as-user": "as",
    "kube-as-group": "as-group",
    "kube-insecure-skip-tls-verify": "insecure-skip-tls-verify",
    "namespace": "namespace",
}
_FROM_ENVIRONMENT = {"namespace": "HELM_NAMESPACE", "context": "HELM_KUBECONTEXT", "token": "HELM_KUBETOKEN"}
_HOMES = {"CACHE": ".cache", "CONFIG": ".config", "DATA": ".local/share"}


@dataclass(frozen=True)
class HelmCommand:
    name: str
    summary: str
    run: "Callable[[HelmCall], None] | None" = None
    """Without it, a command with subcommands shows its help, and any other is not simulated."""
    usage: str = ""
    flags: Sequence[Flag] = ()
    counts: tuple[int, int | None] = (0, None)
    """The fewest and the most arguments."""
    arguments: Sequence[Argument] = ()
    """What tab offers for each."""
    aliases: Sequence[str] = ()
    subcommands: "Sequence[HelmCommand]" = ()


@dataclass
class HelmCall:
    context: Context
    flags: Flags
    args: list[str]
    dice: Dice

    def out(self, text: str) -> None:
        self.context.out(text)

    def err(self, text: str) -> None:
        self.context.err(text)

    def log(self, level: str, message: str, /, **fields: str) -> None:
        self.err(log_line(level, message, **fields))

    @property
    def files(self) -> Files:
        return self.context.files

    @property
    def limits(self) -> Limits:
        return self.context.limits

    @property
    def now_ms(self) -> int:
        return self.context.client.now_ms

    def write(self, path: str, content: bytes) -> None:
        with on_file("open", path):
            self.files.write(path, content)

    def home(self, kind: str) -> str:
        """The folder for helm's `CACHE`, `CONFIG` or `DATA`."""
        env = self.context.env
        base = env.get(f"XDG_{kind}_HOME") or f"{env.get('HOME', HOME)}/{_HOMES[kind]}"
        return env.get(f"HELM_{kind}_HOME") or f"{base}/helm"

    @cached_property
    def kubectl(self) -> KubectlCall:
        """Helm finds the cluster and reads manifests with kubectl's own libraries."""
        env = self.context.env
        words = [f"--{flag}={env[name]}" for flag, name in _FROM_ENVIRONMENT.items() if env.get(name)]
        words += [
            f"--{_KUBECTL_FLAGS[flag.name]}={text}" for flag, text in self.flags.uses if flag.name in _KUBECTL_FLAGS
        ]
        return KubectlCall(self.context, "helm", *parse(words, (*shared_flags.GLOBAL_FLAGS, shared_flags.VALIDATE)))

    @cached_property
    def namespace(self) -> str:
        try:
            return self.kubectl.namespace
        except KubectlError:
            return "default"

    @cached_property
    def client(self) -> Client:
        try:
            return self.kubectl.client
        except KubectlError as error:
            raise HelmError(f"kubernetes cluster unreachable: {self._why_unreachable(error)}") from None

    def _why_unreachable(self, error: KubectlError) -> str:
        if isinstance(error, Fatal) and "context was not found" in str(error):
            return f'context "{str(error).rpartition(": ")[2]}" does not exist'
        if isinstance(error, Fatal) and "was refused" in str(error):
            server = self.kubectl.config.server
            address = server.partition("//")[2].replace("localhost", "127.0.0.1")
            return f'Get "{server}/version": dial tcp {address}: connect: connection refused'
        return str(error)
