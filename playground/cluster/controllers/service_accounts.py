"""What gives each namespace its default account and root certificate, and token Secrets their content."""

from collections.abc import Iterator
from contextlib import suppress

from playground.cluster.apiserver.store import Change
from playground.cluster.auth.tokens import secret_token
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.backoff import Backoff
from playground.cluster.kinds.secret import ACCOUNT_UID
from playground.machinery.core.secrets import ACCOUNT_NAME, TOKEN_TYPE, encoded
from playground.machinery.errors import StatusError
from playground.machinery.objects import Json, annotations_of, is_terminating, key_of, name_of, namespace_of, uid_of

ROOT_CA_NAME = "kube-root-ca.crt"
_DESCRIPTION = "kubernetes.io/description"
_ROOT_CA_NOTE = (
    "Contains a CA bundle that can be used to verify the kube-apiserver when using internal endpoints such as the "
    "internal service IP or kubernetes.default.svc. No other usage is guaranteed across distributions of Kubernetes "
    "clusters."
)


class NamespaceDefaultsController(Controller):
    name = "service-account-controller"
    watches = ("Namespace", "ServiceAccount", "ConfigMap")

    def keys(self, change: Change) -> Iterator[str]:
        if change.kind == "Namespace":
            yield name_of(change.obj)
        elif change.old and name_of(change.old) in ("default", ROOT_CA_NAME):
            yield namespace_of(change.old)
        yield from Backoff(self).keys_to_wake(change)

    def reconcile(self, key: str) -> int | None:
        refusal = None
        try:
            self._provide(key)
        except StatusError as error:
            refusal = error
        return Backoff(self).retry_at_ms(key, refusal)

    def _provide(self, key: str) -> None:
        namespace = self.api.find("Namespace", "", key)
        if not namespace or is_terminating(namespace):
            return
        if not self.api.find("ServiceAccount", key, "default"):
            self.api.create({"kind": "ServiceAccount", "metadata": {"name": "default", "namespace": key}})
        found = self.api.find("ConfigMap", key, ROOT_CA_NAME)
        wanted = found or {"kind": "ConfigMap", "metadata": {"name": ROOT_CA_NAME, "namespace": key}}
        annotations = {_DESCRIPTION: _ROOT_CA_NOTE} | annotations_of(wanted)
        data = {"ca.crt": self.api.server.authorities.root()}
        wanted = wanted | {"metadata": wanted["metadata"] | {"annotations": annotations}, "data": data}
        if wanted != found:
            (self.api.update if found else self.api.create)(wanted)


class TokenController(Controller):
    name = "serviceaccount-token-controller"
    watches = ("Secret", "ServiceAccount")

    def keys(self, change: Change) -> Iterator[str]:
        if change.kind == "Secret":
            secrets = [change.new] if change.new else []
        else:
            secrets = [] if change.new else self.api.list("Secret", namespace_of(change.obj))
        yield from (key_of(secret) for secret in secrets if secret["type"] == TOKEN_TYPE)

    def reconcile(self, key: str) -> None:
        secret = self.api.store.of_kind("Secret").get(key)
        if not secret or secret["type"] != TOKEN_TYPE or is_terminating(secret):
            return
        annotations, namespace = annotations_of(secret), namespace_of(secret)
        account = self.api.find("ServiceAccount", namespace, annotations[ACCOUNT_NAME])
        if account and annotations.get(ACCOUNT_UID) in (None, "", uid_of(account)):
            with suppress(StatusError):
                self.api.update(self._filled(secret, account))
        else:
            self.api.delete("Secret", namespace, name_of(secret))

    def _filled(self, secret: Json, account: Json) -> Json:
        made = {"namespace": namespace_of(secret), "token": secret_token(self.api, account, secret)}
        data = {key: encoded(text) for key, text in made.items()} | secret.get("data", {})
        metadata = secret["metadata"] | {"annotations": annotations_of(secret) | {ACCOUNT_UID: uid_of(account)}}
        return secret | {"metadata": metadata, "data": data | {"ca.crt": encoded(self.api.server.authorities.root())}}
