"""Objects as they look after kubectl has held them in Go types rather than in maps."""

from playground.cluster.api.decoding import normalize
from playground.cluster.objects import Json


def as_typed(obj: Json) -> Json:
    return normalize(obj["kind"], obj)
