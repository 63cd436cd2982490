"""`kubectl describe daemonset`"""

from playground.machinery.objects import Json, dig
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.pod_template import pod_template_lines
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import Lines
from playground.programs.kubectl.describe.workload import count, pods_status

_COUNTS = {
    "Desired Number of Nodes Scheduled": "desiredNumberScheduled",
    "Current Number of Nodes Scheduled": "currentNumberScheduled",
    "Number of Nodes Scheduled with Up-to-date Pods": "updatedNumberScheduled",
    "Number of Nodes Scheduled with Available Pods": "numberAvailable",
    "Number of Nodes Misscheduled": "numberMisscheduled",
}


def describe(daemon_set: Json, surroundings: Surroundings) -> Lines:
    spec = daemon_set["spec"]
    yield from text.identity(daemon_set)
    yield f"Selector:\t{text.selector(spec['selector'])}"
    yield f"Node-Selector:\t{text.selector({'matchLabels': dig(spec, 'template', 'spec', 'nodeSelector', default={})})}"
    yield from text.labels_and_annotations(daemon_set)
    yield from (f"{title}: {count(daemon_set, field)}" for title, field in _COUNTS.items())
    yield pods_status(surroundings.pods_of(daemon_set))
    yield from pod_template_lines(spec["template"])
