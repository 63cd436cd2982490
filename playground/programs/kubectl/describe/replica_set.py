"""`kubectl describe replicaset` and `replicationcontroller`"""

from playground.machinery.objects import Json
from playground.machinery.selectors import selector_of
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.pod_template import pod_template_lines
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import Lines
from playground.programs.kubectl.describe.workload import conditions, count, pods_status


def describe(replica_set: Json, surroundings: Surroundings) -> Lines:
    spec = replica_set["spec"]
    yield from text.identity(replica_set)
    yield f"Selector:\t{text.selector(selector_of(replica_set))}"
    yield from text.labels_and_annotations(replica_set)
    yield from text.controlled_by(replica_set)
    yield f"Replicas:\t{count(replica_set, 'replicas')} current / {spec['replicas']} desired"
    yield pods_status(surroundings.pods_of(replica_set))
    yield from pod_template_lines(spec["template"])
    yield from conditions(replica_set)
