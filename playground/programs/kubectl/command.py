"""How a verb is declared, and what it is handed. `commands/label.py` is a typical one.

A command prints through its `KubectlCall`, and fails by raising: see `errors.py`. The server's errors may pass through.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from playground.cluster.client import Client
from playground.machinery.core.well_known import CHANGE_CAUSE
from playground.machinery.discovery import Discovery
from playground.machinery.go.golang import quote
from playground.machinery.go.strconv import parse_bool
from playground.machinery.objects import Json, annotations_of
from playground.programs.kubectl import klog
from playground.programs.kubectl.client_config import ClientConfig
from playground.programs.kubectl.context import Context
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag, Flags
from playground.programs.kubectl.in_pod import PodClientConfig

# Only JSON and YAML hide them. They take time to work out, so a template gets them only if it can print them.
_REACHES_MANAGED_FIELDS = re.compile(
    r"managedFields|file=|metadata(?:\.\*|\s*[},|=])|\{\s*(?:[.@$]|\.items(?:\[[^]]*\])?)\s*\}"
    r"|\.\.(?:manager|operation|time|fields|subresource)"
)


@dataclass(frozen=True)
class KubectlCommand:
    name: str
    summary: str
    """One line, without a full stop."""
    run: "Callable[[KubectlCall], int | None] | None" = None
    """Returns the exit status, or None for 0. Without it, a command with subcommands shows its help, and any other is
    not simulated."""
    usage: str = ""
    """What follows the command's name in its synopsis."""
    description: str = ""
    examples: Sequence[tuple[str, str]] = ()
    """Pairs of what it does and the command line."""
    flags: Sequence[Flag] = ()
    subcommands: "Sequence[KubectlCommand]" = ()
    aliases: Sequence[str] = ()
    resume: "Callable[[KubectlCall, Json, str | None], int | None] | None" = None
    """Goes on after `Suspend`, given the same command line, the state that it raised, and an editor's text."""
    completes: Literal["nothing", "objects", "types", "nodes", "pods", "clusters", "contexts", "users", "files"] = (
        "nothing"
    )
    """What tab offers for its arguments; objects are TYPE NAME or TYPE/NAME."""
    types: Sequence[str] = ()
    """The only types that tab offers, if the command does not take all."""

    @property
    def simulated(self) -> bool:
        return bool(self.run or self.subcommands)


@dataclass
class KubectlCall:
    """One run of a command."""

    context: Context
    path: str
    """For example `kubectl rollout undo`."""
    flags: Flags
    args: list[str]
    """The words that are no flags, those after `--` included."""
    dash: int | None
    """How many of `args` stood before `--`, if there was one."""
    warnings: set[str] = field(default_factory=set)
    """Those from the server that have been printed."""

    def out(self, text: str) -> None:
        self.flush_warnings()
        self.context.out(text)

    def err(self, text: str) -> None:
        self.flush_warnings()
        self.context.err(text)

    def warn(self, message: str) -> None:
        self.err(f"Warning: {message}\n")

    def flush_warnings(self) -> None:
        """Print what the server has warned of, each text once."""
        for message in self.context.client.take_warnings():
            if message not in self.warnings:
                self.warnings.add(message)
                self.context.err(f"Warning: {message}\n")

    def usage_error(self, message: str) -> KubectlError:
        return KubectlError(f"{message}\nSee '{self.path} -h' for help and examples")

    def require_flags(self, *names: str) -> None:
        if missing := [quote(name) for name in names if not self.flags.given(name)]:
            raise KubectlError(f"required flag(s) {', '.join(missing)} not set")

    def refuse_args(self) -> None:
        if self.args:
            raise self.usage_error(f"unexpected arguments: [{' '.join(self.args)}]")

    @property
    def names_files(self) -> bool:
        """Whether `-f` or `-k` is given."""
        return bool(self.flags.get("filename") or self.flags.get("kustomize"))

    @cached_property
    def config(self) -> ClientConfig:
        return (PodClientConfig if self.context.is_in_pod else ClientConfig)(self.context, self.flags)

    @property
    def client(self) -> Client:
        """The cluster, if the kubeconfig leads to it."""
        self.config.require_cluster()
        return self.context.client

    def name_manager(self) -> None:
        """Tell the client under which name this command owns what it writes, and whether it shows the owners."""
        flags, client = self.flags, self.context.client
        name = flags.get("field-manager") or None
        if flags.get("server-side"):
            name = flags["field-manager"] if flags.given("field-manager") else "kubectl"
        client.request = client.request._replace(named_manager=name)
        template = f"{flags.get('output', '')}={flags.get('template', '')}"
        client.shows_managed_fields = bool(flags.get("show-managed-fields") or _REACHES_MANAGED_FIELDS.search(template))

    @property
    def discovery(self) -> Discovery:
        """Unlike `client`, it is there without a cluster, for the commands that work locally."""
        return self.context.client.discovery

    @property
    def namespace(self) -> str:
        """From `--namespace`, or else from the kubeconfig's context."""
        return self.flags["namespace"] or self.config.namespace

    @cached_property
    def dry_run(self) -> Literal["", "client", "server"]:
        """The meaning of `--dry-run`; empty for a real run."""
        text: str = self.flags.get("dry-run", "none")
        if text in ("client", "server", "none"):
            return "client" if text == "client" else "server" if text == "server" else ""
        if text == "unchanged":
            self._log_warning(731, "--dry-run is deprecated and can be replaced with --dry-run=client.")
            return "client"
        try:
            wanted = parse_bool(text)
        except ValueError:
            raise KubectlError(f'Invalid dry-run value ({text}). Must be "none", "server", or "client".') from None
        advice = f"can be replaced with --dry-run={'client' if wanted else 'none'}"
        self._log_warning(745 if wanted else 748, f"--dry-run={text} is deprecated (boolean value) and {advice}.")
        return "client" if wanted else ""

    def _log_warning(self, line: int, message: str) -> None:
        self.err(klog.line("W", self.context.client.now_ms, f"helpers.go:{line}", message))

    @property
    def validation(self) -> Literal["Strict", "Warn", "Ignore"]:
        """The meaning of `--validate`, as the client takes it."""
        text: str = self.flags["validate"]
        if text in ("strict", "warn", "ignore"):
            return "Strict" if text == "strict" else "Warn" if text == "warn" else "Ignore"
        try:
            return "Strict" if parse_bool(text) else "Ignore"
        except ValueError:
            raise KubectlError(
                f"invalid - validate option {quote(text)}; must be one of: strict (or true), warn, ignore (or false)"
            ) from None

    def record(self, obj: Json) -> None:
        """With `--record`, note this command in `obj`."""
        if self.flags["record"]:
            uses = (f"--{flag.name}={text}" for flag, text in self.flags.uses)
            cause = " ".join([self.path, *self.args, *uses])
            obj.setdefault("metadata", {})["annotations"] = annotations_of(obj) | {CHANGE_CAUSE: cause}
