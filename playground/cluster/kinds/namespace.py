from collections.abc import Mapping
from typing import ClassVar

from playground.cluster.apiserver.strategy import Strategy, age_of, columns
from playground.machinery.field import Errors, invalid
from playground.machinery.names import dns_label_errors
from playground.machinery.objects import Json, is_terminating, name_of


class Namespace(Strategy):
    columns = columns("NAME", "STATUS", "AGE")
    subresources = ("status",)
    selectable_fields: ClassVar[Mapping[str, str]] = {"status.phase": ""}

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), obj["status"].get("phase", ""), age_of(obj, now_ms)]

    def name_errors(self, name: str) -> list[str]:
        return dns_label_errors(name)

    def set_defaults(self, obj: Json) -> None:
        _label_with_name(obj)

    def prepare_for_create(self, obj: Json) -> None:
        obj["status"] = {"phase": "Active"}
        if "kubernetes" not in obj["spec"].setdefault("finalizers", []):
            obj["spec"]["finalizers"].append("kubernetes")
        _label_with_name(obj)

    def prepare_for_update(self, obj: Json, old: Json) -> None:
        obj["spec"] = old["spec"]

    def validate_status(self, obj: Json) -> Errors:
        phase, when = ("Terminating", "not empty") if is_terminating(obj) else ("Active", "empty")
        if (found := obj["status"].get("phase", "")) != phase:
            yield invalid("status.Phase", found, f"may only be '{phase}' if `deletionTimestamp` is {when}")


def _label_with_name(namespace: Json) -> None:
    if name := namespace["metadata"].get("name"):
        namespace["metadata"].setdefault("labels", {})["kubernetes.io/metadata.name"] = name
