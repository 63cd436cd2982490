from base64 import b64decode
from collections.abc import Iterator, Mapping
from typing import ClassVar

from playground.cluster.apiserver.store import Store
from playground.cluster.apiserver.strategy import age_of, columns
from playground.cluster.kinds.config_map import validate_contents, validate_immutability
from playground.cluster.kinds.shared import FIRST_TOKEN_MS, WithSharedObjects, birth_of
from playground.machinery import field
from playground.machinery.clock import parse_timestamp
from playground.machinery.core.secrets import (
    ACCOUNT_NAME,
    DOCKER_CONFIG_TYPE,
    TLS_TYPE,
    TOKEN_TYPE,
    contents_of,
    encoded,
)
from playground.machinery.field import Errors
from playground.machinery.go.json_syntax import object_error
from playground.machinery.objects import Json, annotations_of, name_of
from playground.machinery.pki.trust import pair_error

ACCOUNT_UID = "kubernetes.io/service-account.uid"
_JSON_KEYS = {"kubernetes.io/dockercfg": ".dockercfg", DOCKER_CONFIG_TYPE: ".dockerconfigjson"}


class Secret(WithSharedObjects):
    columns = columns("NAME", "TYPE", "DATA", "AGE")
    selectable_fields: ClassVar[Mapping[str, str]] = {"type": ""}

    def first_objects(self, store: Store) -> Mapping[str, Json]:
        """kubeadm's first bootstrap token, which goes without a timer."""
        has_expired = store.clock.now_ms >= parse_timestamp(birth_of(store)) + FIRST_TOKEN_MS
        return {} if has_expired else super().first_objects(store)

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), obj["type"], str(len(obj.get("data", ()))), age_of(obj, now_ms)]

    def set_defaults(self, obj: Json) -> None:
        obj.setdefault("type", "Opaque")
        if texts := obj.pop("stringData", None):
            data = obj.get("data", {}) | {key: encoded(text) for key, text in texts.items()}
            obj["data"] = dict(sorted(data.items()))

    def validate(self, obj: Json) -> Errors:
        yield from validate_contents(obj, "data")
        yield from (field.required(f"data[{key}]") for key in _missing_keys(obj))
        if obj["type"] == TOKEN_TYPE and not annotations_of(obj).get(ACCOUNT_NAME):
            yield field.required(f"metadata.annotations[{ACCOUNT_NAME}]")
        key, data = _JSON_KEYS.get(obj["type"]), obj.get("data", {})
        if key in data and (why := object_error(b64decode(data[key]).decode(errors="replace"))):
            yield field.invalid(f"data[{key}]", "<secret contents redacted>", why)

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from field.immutable("type", obj["type"], old["type"])
        yield from validate_immutability(obj, old)
        yield from self.validate(obj)

    def warnings(self, obj: Json, old: Json | None) -> Iterator[str]:
        if obj["type"] == TLS_TYPE:
            contents = contents_of(obj)
            if why := pair_error(contents["tls.crt"], contents["tls.key"]):
                yield why


def _missing_keys(secret: Json) -> list[str]:
    data = secret.get("data", {})
    match secret["type"]:
        case "kubernetes.io/basic-auth":
            return [] if "username" in data or "password" in data else ["username", "password"]
        case "kubernetes.io/ssh-auth":
            return [] if data.get("ssh-privatekey") else ["ssh-privatekey"]
        case "kubernetes.io/tls":
            return [key for key in ("tls.crt", "tls.key") if key not in data]
    key = _JSON_KEYS.get(secret["type"])
    return [key] if key and key not in data else []
