"""What the API server's flags decide. The defaults are those that kubeadm gives it."""

from dataclasses import dataclass, field

from playground.machinery.objects import Json


@dataclass(frozen=True, slots=True)
class ServerOptions:
    enabled_plugins: list[str] = field(default_factory=lambda: ["NodeRestriction"])
    """Admission plugins beside those that are on by default."""
    disabled_plugins: list[str] = field(default_factory=list)
    node_ports: list[int] = field(default_factory=lambda: [30000, 32767])
    """The first and the last."""
    allows_privileged: bool = True
    allows_anonymous: bool = True
    not_ready_seconds: int = 300
    unreachable_seconds: int = 300
    encryption: dict[str, list[str]] = field(default_factory=dict)
    """By resource, the providers that `encryption.py` describes."""
    authorizers: list[str] = field(default_factory=lambda: ["Node", "RBAC"])
    static_tokens: dict[str, list[str]] = field(default_factory=dict)
    """By token, its user's name, UID and groups."""
    takes_bootstrap_tokens: bool = True
    verifies_kubelets: bool = False
    pod_security: Json = field(default_factory=dict)
    """The plugin's `defaults` and `exemptions`."""
    audit_policy: Json = field(default_factory=dict)
    audit_log: str = ""
    """A path on its machine, or `-` for its own log."""


USUAL_OPTIONS = ServerOptions()
