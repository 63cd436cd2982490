"""Signs `cluster-info` with each bootstrap token, and deletes the tokens that have expired."""

from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.machinery.core.bootstrap_tokens import NAME_PREFIX, SIGNATURE_PREFIX, BootstrapToken
from playground.machinery.objects import name_of


class BootstrapTokenController(Controller):
    name = "bootstrap-signer"
    watches = ("Secret", "ConfigMap")

    def keys(self, change: Change) -> Iterator[str]:
        if name_of(change.obj).startswith((NAME_PREFIX, "cluster-info")):
            yield ""

    def reconcile(self, key: str) -> int | None:
        now_ms, tokens = self.api.clock.now_ms, []
        for token in filter(None, map(BootstrapToken.of, self.api.list("Secret", "kube-system"))):
            if token.end_ms is not None and token.end_ms <= now_ms:
                self.api.delete("Secret", "kube-system", NAME_PREFIX + token.id)
            else:
                tokens.append(token)
        info = self.api.find("ConfigMap", "kube-public", "cluster-info")
        if info and "kubeconfig" in (data := info.get("data", {})):
            signing = (token for token in tokens if token.serves("signing", now_ms))
            wanted = {name: text for name, text in data.items() if not name.startswith(SIGNATURE_PREFIX)}
            wanted |= {SIGNATURE_PREFIX + token.id: token.signature(data["kubeconfig"]) for token in signing}
            if wanted != data and not info.get("immutable"):
                self.api.update(info | {"data": wanted})
        return min(filter(None, (token.end_ms for token in tokens)), default=None)
