"""The pod template of a workload."""

from playground.machinery.objects import Json, annotations_of, labels_of
from playground.programs.kubectl.describe.containers import describe_container
from playground.programs.kubectl.describe.placement import describe_selectors_and_tolerations, describe_topology_spread
from playground.programs.kubectl.describe.text import Lines, annotations, indent, optional, pairs
from playground.programs.kubectl.describe.volumes import describe_volumes


def describe_pod_template(template: Json) -> str:
    """The text from `Pod Template:` on, with its tabs and a final newline."""
    return "".join(f"{line}\n" for line in pod_template_lines(template))


def pod_template_lines(template: Json) -> Lines:
    yield "Pod Template:"
    # The further lines of a list are not indented, which shows where tabs are left as they are.
    yield from (line if line.startswith("\t") else f"  {line}" for line in _fields(template))


def _fields(template: Json) -> Lines:
    spec = template["spec"]
    yield from pairs("Labels", labels_of(template))
    if annotations_of(template):
        yield from annotations(template)
    yield from optional("Service Account", spec.get("serviceAccountName"))
    for title, field in (("Init Containers", "initContainers"), ("Containers", "containers")):
        if containers := spec.get(field):
            yield f"{title}:"
            for container in containers:
                yield f" {container['name']}:"
                yield from indent(describe_container(container))
    yield from describe_volumes(spec, in_template=True)
    yield from describe_topology_spread(spec)
    yield from optional("Priority Class Name", spec.get("priorityClassName"))
    yield from describe_selectors_and_tolerations(spec)
