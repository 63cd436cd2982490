"""The cluster: `now_ms`, `dice`, `revision`, `objects`, `writes`, `timers`, and each controller's `memory`."""

from typing import Any

from playground.sandbox.storage.format1 import (
    add_ons,
    authority,
    containers,
    field_managers,
    ingress,
    machines,
    objects,
    writes,
)


def migrate(data: dict[str, Any]) -> dict[str, Any]:
    writes.migrate(data)
    data |= {"field_managers": field_managers.of_creators(data), "withdrawn": []}
    containers.migrate(data)
    add_ons.migrate(data)
    data["objects"] = objects.by_kind(data["objects"])
    machines.migrate(data)
    authority.migrate(data["objects"])
    ingress.migrate(data)
    return data
