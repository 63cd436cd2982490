"""`kubectl describe statefulset`"""

from playground.machinery.core.storage import class_name
from playground.machinery.go.golang import format_value
from playground.machinery.objects import Json, annotations_of, dig, labels_of, name_of
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.pod_template import pod_template_lines
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import Lines
from playground.programs.kubectl.describe.workload import count, pods_status


def describe(stateful_set: Json, surroundings: Surroundings) -> Lines:
    spec = stateful_set["spec"]
    yield from text.identity(stateful_set)
    yield f"CreationTimestamp:\t{text.long_time(stateful_set['metadata']['creationTimestamp'])}"
    yield f"Selector:\t{text.selector(spec['selector'])}"
    yield from text.labels_and_annotations(stateful_set)
    yield f"Replicas:\t{spec['replicas']} desired | {count(stateful_set, 'replicas')} total"
    yield f"Update Strategy:\t{spec['updateStrategy']['type']}"
    yield from text.optional("  Partition", dig(spec, "updateStrategy", "rollingUpdate", "partition"))
    yield pods_status(surroundings.pods_of(stateful_set))
    yield from pod_template_lines(spec["template"])
    yield text.heading("Volume Claims", spec.get("volumeClaimTemplates"))
    for claim in spec.get("volumeClaimTemplates", ()):
        yield from text.indent(_claim_template(claim))


def _claim_template(claim: Json) -> Lines:
    yield f"Name:\t{name_of(claim)}"
    yield f"StorageClass:\t{class_name(claim)}"
    yield from text.pairs("Labels", labels_of(claim))
    yield from text.pairs("Annotations", annotations_of(claim))
    yield f"Capacity:\t{claim['spec']['resources']['requests']['storage']}"
    yield f"Access Modes:\t{format_value(claim['spec']['accessModes'])}"
