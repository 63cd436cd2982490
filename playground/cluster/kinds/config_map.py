"""ConfigMaps, and the rules that they share with Secrets."""

from playground.cluster.apiserver.strategy import age_of, columns
from playground.cluster.kinds.shared import WithSharedObjects
from playground.machinery import field
from playground.machinery.core.secrets import contents_of
from playground.machinery.field import Errors, each_invalid
from playground.machinery.names import config_key_errors
from playground.machinery.objects import Json, name_of

MAX_BYTES = 1024 * 1024


def validate_contents(obj: Json, size_path: str) -> Errors:
    for section in ("data", "binaryData"):
        for key in obj.get(section, ()):
            yield from each_invalid(f"{section}[{key}]", key, config_key_errors(key))
            if section == "data" and key in obj.get("binaryData", ()):
                yield field.invalid(f"data[{key}]", key, "duplicate of key present in binaryData")
    if sum(map(len, contents_of(obj).values())) > MAX_BYTES:
        yield field.too_long(size_path, MAX_BYTES)


def validate_immutability(obj: Json, old: Json) -> Errors:
    if old.get("immutable"):
        for key in ("immutable", "data", "binaryData"):
            if obj.get(key) != old.get(key):
                yield field.forbidden(key, "field is immutable when `immutable` is set")


class ConfigMap(WithSharedObjects):
    columns = columns("NAME", "DATA", "AGE")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), str(len(obj.get("data", ())) + len(obj.get("binaryData", ()))), age_of(obj, now_ms)]

    def validate(self, obj: Json) -> Errors:
        return validate_contents(obj, "[]")

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from validate_immutability(obj, old)
        yield from self.validate(obj)
