"""Where a field that stands at the wrong depth belongs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from playground.machinery.openapi.schema import Type

FARTHEST = 5
"""In steps up and down the manifest. A step into a field that the manifest lacks counts as two."""


@dataclass(frozen=True)
class Spot:
    """A place in a manifest. The value is None where the manifest has nothing."""

    value: Any
    type: Type
    step: str | int
    """A field's name or an item's index; at the root, the kind as `kubectl explain` takes it."""
    parent: "Spot | None" = None

    @property
    def path(self) -> str:
        if not self.parent:
            return ""
        step = f"[{self.step}]" if isinstance(self.step, int) else f".{self.step}"
        return f"{self.parent.path}{step}".removeprefix(".")

    @property
    def explain_path(self) -> str:
        if not self.parent:
            return str(self.step)
        return self.parent.explain_path + (f".{self.step}" if self.parent.type.form == "struct" else "")


def home_of(spot: Spot, key: str, value: Any) -> str | None:
    """The path of the one nearest place that has such a field, still unset; empty for the top level."""
    homes: dict[int, list[str]] = {}
    above: Spot | None = spot
    came_from, distance = None, 0
    while above and distance <= FARTHEST:
        for total, place in _below(above, distance, came_from):
            field = place.type.fields.get(key)
            if field and key not in (place.value or ()) and _could_hold(field.type, value):
                homes.setdefault(total, []).append(place.path)
        distance += not isinstance(above.step, int)
        came_from = above.step
        above = above.parent
    nearest = homes[min(homes)] if homes else []
    return nearest[0] if len(nearest) == 1 else None


def _below(spot: Spot, distance: int, skipped: str | int | None = None) -> Iterator[tuple[int, Spot]]:
    if distance > FARTHEST:
        return
    if spot.type.form == "list" and skipped is None and isinstance(spot.value, list | None):
        yield from _below(Spot(spot.value[0] if spot.value else None, spot.type.item, 0, spot), distance)
    elif spot.type.form == "struct" and isinstance(spot.value, dict | None):
        yield distance, spot
        given = spot.value or {}
        for name, field in spot.type.fields.items():
            if name not in (skipped, "status", "managedFields", "ephemeralContainers"):
                yield from _below(Spot(given.get(name), field.type, name, spot), distance + (1 if name in given else 2))


def _could_hold(type_: Type, value: Any) -> bool:
    if value is None:
        return True
    if isinstance(value, dict):
        return type_.form == "map" or (type_.form == "struct" and (not value or any(k in type_.fields for k in value)))
    return type_.form == "list" if isinstance(value, list) else type_.form not in ("list", "map", "struct")
