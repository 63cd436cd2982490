"""`kubectl describe csinode` and `volumeattributesclass`"""

from playground.machinery.go.golang import format_value
from playground.machinery.objects import Json, annotations_of, dig, name_of
from playground.machinery.selectors import format_selector
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import Lines, indent


def describe_node(node: Json, surroundings: Surroundings) -> Lines:
    yield f"Name:\t{name_of(node)}"
    yield from text.labels_and_annotations(node)
    yield f"CreationTimestamp:\t{text.long_time(node['metadata']['creationTimestamp'])}"
    yield "Spec:"
    if drivers := node["spec"]["drivers"]:
        yield from indent(["Drivers:", *indent(line for driver in drivers for line in _driver(driver))])


def _driver(driver: Json) -> Lines:
    yield f"{driver['name']}:"
    yield f"  Node ID:\t{driver['nodeID']}"
    if (count := dig(driver, "allocatable", "count")) is not None:
        yield from indent(["Allocatables:", f"  Count:\t{count}"])
    if keys := driver.get("topologyKeys"):
        yield f"  Topology Keys:\t{format_value(keys)}"


def describe_attributes_class(obj: Json, surroundings: Surroundings) -> Lines:
    yield f"Name:\t{name_of(obj)}"
    yield f"Annotations:\t{format_selector({'matchLabels': annotations_of(obj)}) or text.NONE}"
    yield f"DriverName:\t{obj['driverName']}"
    yield f"Parameters:\t{format_selector({'matchLabels': obj['parameters']})}"
