from collections.abc import Mapping
from typing import ClassVar

from playground.cluster.api.selectors import format_selector
from playground.cluster.kinds.kind import NONE, Kind, age_of, columns
from playground.cluster.objects import Json, name_of


class Service(Kind):
    """Only so far as the built-in `kubernetes` Service can be read."""

    columns = columns("NAME", "TYPE", "CLUSTER-IP", "EXTERNAL-IP", "PORT(S)", "AGE", wide=("SELECTOR",))
    subresources = ("status",)
    selectable_fields: ClassVar[Mapping[str, str]] = {"spec.clusterIP": "", "spec.type": ""}
    read_only = True

    def row(self, obj: Json, now_ms: int) -> list[str]:
        spec = obj["spec"]
        ports = ",".join(f"{port['port']}/{port['protocol']}" for port in spec["ports"])
        selector = format_selector({"matchLabels": spec.get("selector")}) or NONE
        return [name_of(obj), spec["type"], spec["clusterIP"], NONE, ports, age_of(obj, now_ms), selector]
