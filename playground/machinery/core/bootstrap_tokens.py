"""Bootstrap tokens: Secrets in kube-system with which a new node and the cluster come to trust each other."""

import base64
import hmac
import re
from typing import NamedTuple, Self

from playground.machinery.clock import parse_timestamp
from playground.machinery.core.secrets import contents_of
from playground.machinery.objects import Json, name_of, namespace_of

TYPE = "bootstrap.kubernetes.io/token"
NAME_PREFIX = "bootstrap-token-"
SIGNATURE_PREFIX = "jws-kubeconfig-"
NODE_GROUP = "system:bootstrappers:kubeadm:default-node-token"
FORM = re.compile(r"([a-z0-9]{6})\.([a-z0-9]{16})")
_USAGE = "usage-bootstrap-"


class BootstrapToken(NamedTuple):
    text: str
    expiration: str = ""
    usages: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    description: str = ""

    @classmethod
    def of(cls, secret: Json) -> Self | None:
        if secret.get("type") != TYPE or namespace_of(secret) != "kube-system":
            return None
        data = {key: content.decode(errors="replace") for key, content in contents_of(secret).items()}
        text = f"{data.get('token-id')}.{data.get('token-secret')}"
        if not FORM.fullmatch(text) or name_of(secret) != NAME_PREFIX + data["token-id"]:
            return None
        usages = (key.removeprefix(_USAGE) for key in sorted(data) if key.startswith(_USAGE) and data[key] == "true")
        groups = filter(None, data.get("auth-extra-groups", "").split(","))
        return cls(text, data.get("expiration", ""), tuple(usages), tuple(groups), data.get("description", ""))

    @property
    def id(self) -> str:
        return self.text.partition(".")[0]

    @property
    def end_ms(self) -> int | None:
        """One whose time cannot be read has expired."""
        try:
            return parse_timestamp(self.expiration) if self.expiration else None
        except (ValueError, OverflowError):
            return 0

    def serves(self, usage: str, now_ms: int) -> bool:
        return usage in self.usages and (self.end_ms is None or now_ms < self.end_ms)

    def secret(self) -> Json:
        data = {"token-id": self.id, "token-secret": self.text.partition(".")[2], "expiration": self.expiration}
        data |= {"description": self.description, "auth-extra-groups": ",".join(self.groups)}
        data |= {_USAGE + usage: "true" for usage in self.usages}
        metadata = {"name": NAME_PREFIX + self.id, "namespace": "kube-system"}
        given = {key: text for key, text in data.items() if text}
        return {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "type": TYPE, "stringData": given}

    def signature(self, content: str) -> str:
        """A JWS without its content."""
        header = _encoded(f'{{"alg":"HS256","kid":"{self.id}"}}'.encode())
        signed = f"{header}.{_encoded(content.encode())}".encode()
        return f"{header}..{_encoded(hmac.digest(self.text.partition('.')[2].encode(), signed, 'sha256'))}"


def _encoded(content: bytes) -> str:
    return base64.urlsafe_b64encode(content).decode().rstrip("=")
