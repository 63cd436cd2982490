"""The kubeconfig."""

from dataclasses import dataclass

from playground.kubectl.context import Context
from playground.kubectl.flags import Flags

SERVER = "https://127.0.0.1:6443"
DEFAULT_KUBECONFIG = f"""\
apiVersion: v1
clusters:
- cluster:
    insecure-skip-tls-verify: true
    server: {SERVER}
  name: kubernetes
contexts:
- context:
    cluster: kubernetes
    user: kubernetes-admin
  name: kubernetes-admin@kubernetes
current-context: kubernetes-admin@kubernetes
kind: Config
users:
- name: kubernetes-admin
  user:
    token: playground-admin
"""


@dataclass(frozen=True)
class Session:
    namespace: str

    def require_cluster(self) -> None:
        pass


def session(context: Context, flags: Flags) -> Session:
    return Session("default")
