"""What the filters had against the other nodes when a pod was placed, as one short text that is saved with it."""

import json
from typing import NamedTuple

from playground.cluster.scheduler.cycle import Diagnosis
from playground.cluster.scheduler.plugin import Rejection
from playground.cluster.scheduler.snapshot import Snapshot
from playground.machinery.objects import Json

MANY_PODS = 200
RIVALS_KEPT = 4


class Refusals(NamedTuple):
    detailed: dict[str, list[Rejection]]
    """For the first few nodes, every rejection with its facts."""
    by_plugin: dict[str, list[str]]
    """The remaining nodes, under the first plugin that rejected each."""
    was_nominated: bool
    """If so, no other node was looked at."""


def pack(diagnosis: Diagnosis, snapshot: Snapshot, *, was_nominated: bool) -> str:
    room = 10 if len(snapshot.pods) <= MANY_PODS else 1
    refusals = Refusals({}, {}, was_nominated)
    for name, first in diagnosis.rejected.items():
        if diagnosis.filters and len(refusals.detailed) < room:
            rejections = diagnosis.filters.all_rejections(snapshot.nodes[name])
            refusals.detailed[name] = [each._replace(facts=_shortened(each.facts)) for each in rejections]
        else:
            refusals.by_plugin.setdefault(first[0].plugin, []).append(name)
    return json.dumps(refusals, separators=(",", ":"))


def unpack(text: str) -> Refusals:
    detailed, by_plugin, was_nominated = json.loads(text)
    rejections = {name: [Rejection(*each) for each in found] for name, found in detailed.items()}
    return Refusals(rejections, by_plugin, was_nominated)


def _shortened(facts: Json) -> Json:
    """Without the parts that grow with the cluster."""
    if "rivals" in facts:
        return facts | {"rivals": facts["rivals"][:RIVALS_KEPT]}
    return {name: fact for name, fact in facts.items() if name != "counts"}
