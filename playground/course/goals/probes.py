"""Running pods have probes that would notice a failure."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from playground.cluster.cluster import Cluster
from playground.cluster.kinds.pod import pod_status
from playground.course.goals.base import NO_PODS, WORKLOADS, GoalType, Kinds, pods_of
from playground.course.goals.pods import HAS_STATUS
from playground.course.goals.verdict import Verdict, unmet
from playground.course.values import OneOrMany
from playground.machinery.objects import Json
from playground.messages import N_

NO_PROBE = N_("%(object)s has no `%(probe)s`")
ALWAYS_PASSES = N_("the `%(probe)s` of %(object)s would pass even if the application were gone")


class Probes(GoalType):
    kinds: ClassVar[Kinds] = ("Pod", *WORKLOADS)
    rank = 2

    probes: Annotated[list[Literal["liveness", "readiness", "startup"]], OneOrMany] = Field(
        default=[], description="For a Pod or a workload: each of its pods has these probes, and they are able to fail."
    )

    def check_object(self, obj: Json, cluster: Cluster) -> Iterator[Verdict]:
        if not (pods := pods_of(obj, cluster)):
            yield unmet(NO_PODS, obj)
        for pod in pods:
            for field in (f"{kind}Probe" for kind in self.probes):
                probes = [container[field] for container in pod["spec"]["containers"] if field in container]
                if not probes:
                    yield unmet(NO_PROBE, pod, probe=field)
                elif all("exec" in probe for probe in probes):
                    yield from _able_to_fail(pod, field, cluster.copy())


def _able_to_fail(pod: Json, field: str, copy: Cluster) -> Iterator[Verdict]:
    """Runs the probe with the application removed. One that still passes, such as `true`, can never fail."""
    passes = copy.containers.passes_when_emptied(pod, field)
    if passes is None:
        yield unmet(HAS_STATUS, pod, status=pod_status(pod))
    elif passes:
        yield unmet(ALWAYS_PASSES, pod, probe=field)
