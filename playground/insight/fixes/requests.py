"""How far a request must come down, and the edits that bring it there."""

from collections import Counter
from collections.abc import Iterator

from playground.cluster.scheduler.cycle import Evaluation
from playground.cluster.scheduler.plugin import Rejection
from playground.insight.fixes.edits import Edit, FieldPath
from playground.insight.wording import format_amount
from playground.limits import MIB
from playground.machinery.core.pod_resources import amounts, pod_requests
from playground.machinery.objects import Json, dig

_MILLICORES = [10, 25, 50, *range(100, 1000, 100), 1500, *range(1000, 64_001, 1000)]
_BYTES = [mebibytes * MIB for mebibytes in (16, 32, 64, 128, 256, 512, 768, 1536, *range(1024, 2**17 + 1, 1024))]
_ROUND_AMOUNTS = {"cpu": _MILLICORES, "memory": _BYTES, "ephemeral-storage": _BYTES}


def fitting_request(shortage: Rejection, evaluation: Evaluation, fellows: list[Json]) -> int:
    """The largest round amount that fits on the node and leaves room for the owner's other pods. 0 if there is none."""
    resource, free = shortage.facts["resource"], _free(shortage)
    # In a rollout, the old pods hold what the old template asked for.
    held: Counter[str] = Counter()
    for pod in fellows:
        held[pod["spec"].get("nodeName", "")] += pod_requests(pod).get(resource, 0)
    rooms = [
        _free(each) + held[name]
        for name, rejections in evaluation.rejections.items()
        for each in rejections
        if each.facts.get("resource") == resource
        and (each is shortage or all(other.plugin == each.plugin for other in rejections))
    ]
    fitting = (amount for amount in _ROUND_AMOUNTS.get(resource, ()) if amount <= free)
    return max((amount for amount in fitting if sum(room // amount for room in rooms) >= len(fellows)), default=0)


def fitting_everywhere(shortage: Rejection, evaluation: Evaluation) -> int:
    """The same for a DaemonSet, which needs room for one pod on every node whose taints it tolerates."""
    resource = shortage.facts["resource"]
    rooms = [
        _free(each)
        for rejections in evaluation.rejections.values()
        if not any("taints" in each.facts for each in rejections)
        for each in rejections
        if each.facts.get("resource") == resource
    ]
    room = min([_free(shortage), *rooms])
    return max((amount for amount in _ROUND_AMOUNTS.get(resource, ()) if amount <= room), default=0)


def request_edits(spec: Json, resource: str, amount: int, requested: int) -> Iterator[Edit]:
    """Every container gives up the same share."""
    holders: list[tuple[FieldPath, Json]] = [((), spec)]
    for group in ("initContainers", "containers"):
        holders += [((group, index), container) for index, container in enumerate(spec.get(group, ()))]
    unit = 1 if resource == "cpu" else MIB
    for path, holder in holders:
        if own := amounts(dig(holder, "resources", "requests", default={})).get(resource):
            if share := own * amount // requested // unit * unit:
                yield Edit("set", (*path, "resources", "requests", resource), format_amount(resource, share))
            else:
                # A limit would stand in for the missing request.
                yield from (Edit("remove", (*path, "resources", side, resource)) for side in ("requests", "limits"))


def _free(shortage: Rejection) -> int:
    free: int = shortage.facts["allocatable"] - shortage.facts["used"]
    return max(0, free)
