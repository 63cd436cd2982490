"""The types of Secret, and the data in a Secret or a ConfigMap."""

from base64 import b64decode, b64encode

from playground.machinery.objects import Json

TOKEN_TYPE = "kubernetes.io/service-account-token"
TLS_TYPE = "kubernetes.io/tls"
DOCKER_CONFIG_TYPE = "kubernetes.io/dockerconfigjson"
ACCOUNT_NAME = "kubernetes.io/service-account.name"


def encoded(content: bytes | str) -> str:
    return b64encode(content.encode() if isinstance(content, str) else content).decode()


def contents_of(obj: Json) -> dict[str, bytes]:
    """What a ConfigMap or a Secret holds."""
    if obj["kind"] == "Secret":
        return {key: b64decode(value) for key, value in obj.get("data", {}).items()}
    texts = {key: value.encode() for key, value in obj.get("data", {}).items()}
    return texts | {key: b64decode(value) for key, value in obj.get("binaryData", {}).items()}
