"""`kubectl describe deployment`"""

from playground.machinery.core.well_known import POD_TEMPLATE_HASH
from playground.machinery.objects import Json, clone, labels_of, name_of
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.pod_template import pod_template_lines
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import NONE, Lines
from playground.programs.kubectl.describe.workload import conditions, count

_COUNTS = {
    "updated": "updatedReplicas",
    "total": "replicas",
    "available": "availableReplicas",
    "unavailable": "unavailableReplicas",
}


def describe(deployment: Json, surroundings: Surroundings) -> Lines:
    spec = deployment["spec"]
    yield from text.identity(deployment)
    yield f"CreationTimestamp:\t{text.long_time(deployment['metadata']['creationTimestamp'])}"
    yield from text.labels_and_annotations(deployment)
    yield f"Selector:\t{text.selector(spec['selector'])}"
    counts = " | ".join(f"{count(deployment, field)} {title}" for title, field in _COUNTS.items())
    yield f"Replicas:\t{spec['replicas']} desired | {counts}"
    yield f"StrategyType:\t{spec['strategy']['type']}"
    yield f"MinReadySeconds:\t{spec.get('minReadySeconds', 0)}"
    if pace := spec["strategy"].get("rollingUpdate"):
        yield f"RollingUpdateStrategy:\t{pace['maxUnavailable']} max unavailable, {pace['maxSurge']} max surge"
    yield from pod_template_lines(spec["template"])
    yield from conditions(deployment)
    if owned := sorted(surroundings.replica_sets_of(deployment), key=lambda rs: rs["metadata"]["creationTimestamp"]):
        new = [each for each in owned if _template(each) == _template(deployment)][:1]
        yield f"OldReplicaSets:\t{_summary([each for each in owned if each not in new])}"
        yield f"NewReplicaSet:\t{_summary(new)}"


def _template(workload: Json) -> Json:
    template: Json = clone(workload["spec"]["template"])
    labels_of(template).pop(POD_TEMPLATE_HASH, None)
    return template


def _summary(replica_sets: list[Json]) -> str:
    parts = (
        f"{name_of(rs)} ({count(rs, 'replicas')}/{rs['spec']['replicas']} replicas created)" for rs in replica_sets
    )
    return ", ".join(parts) or NONE
