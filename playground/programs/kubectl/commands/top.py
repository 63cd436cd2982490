"""kubectl top"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from playground.cluster.client.metrics import Metrics
from playground.limits import MIB
from playground.machinery.clock import parse_timestamp
from playground.machinery.core.pod_resources import amounts
from playground.machinery.errors import NotFound
from playground.machinery.go.durations import format_duration
from playground.machinery.objects import Json, name_of, namespace_of
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.tabwriter import format_table
from playground.programs.kubectl.selecting.selection import report_none_found, select

METRICS_DELAY_MS = 120_000
"""Until a pod is this old, kubectl takes missing figures for late ones."""


class Use(NamedTuple):
    names: tuple[str, ...]
    cpu: int
    memory: int

    @property
    def cells(self) -> list[str]:
        return [*self.names, f"{self.cpu}m", f"{self.memory // MIB}Mi"]


def top_pod(call: KubectlCall) -> None:
    flags = call.flags
    metrics = _metrics(call, "pod", "selector")
    everywhere = flags["all-namespaces"]
    pods = [target.obj for target in select(call, ["pods", *call.args], bare_type_lists=True).require()]
    measured = [(pod, uses) for pod in pods if (uses := _container_uses(metrics, pod))]
    if not measured:
        _report_nothing(call, pods)
        return
    totals = {_total((namespace_of(pod),) * everywhere + (name_of(pod),), uses): uses for pod, uses in measured}
    rows = []
    for total in _sorted(call, totals):
        parts = [use._replace(names=total.names + use.names) for use in _sorted(call, totals[total])]
        rows += [use.cells for use in parts] if flags["containers"] else [total.cells]
    titles = ["NAMESPACE"] * everywhere + ["POD"] * flags["containers"] + ["NAME"]
    if flags["sum"]:
        blanks = ("",) * len(titles)
        rows += [[*blanks, "________", "________"], _total(blanks, totals).cells]
    _print(call, [*titles, "CPU(cores)", "MEMORY(bytes)"], rows)


def top_node(call: KubectlCall) -> None:
    metrics = _metrics(call, "node", "--selector")
    nodes = {each.name: each.obj for each in select(call, ["nodes", *call.args], bare_type_lists=True).require()}
    uses = {name: Use((name,), *usage) for name in nodes if (usage := metrics.of_node(name))}
    if not uses:
        raise KubectlError("metrics not available yet")
    rows = []
    for use in _sorted(call, uses.values()):
        name, cpu, memory = use.cells
        room = amounts(nodes[name]["status"].get("capacity" if call.flags["show-capacity"] else "allocatable", {}))
        rows.append([name, cpu, _share(use.cpu, room.get("cpu")), memory, _share(use.memory, room.get("memory"))])
    rows += [[name, *["<unknown>"] * 4] for name in nodes if name not in uses]
    _print(call, ["NAME", "CPU(cores)", "CPU(%)", "MEMORY(bytes)", "MEMORY(%)"], rows)


def _metrics(call: KubectlCall, noun: str, selector_word: str) -> Metrics:
    if len(call.args) > 1:
        raise call.usage_error(f"{noun} [NAME | -l label]")
    if call.flags["sort-by"] not in ("", "cpu", "memory"):
        raise KubectlError("--sort-by accepts only cpu or memory")
    if call.args and (call.flags["selector"] or call.flags.get("field-selector")):
        raise KubectlError(f"only one of NAME or {selector_word} can be provided")
    if not (metrics := call.client.metrics):
        raise KubectlError("Metrics API not available")
    return metrics


def _container_uses(metrics: Metrics, pod: Json) -> list[Use]:
    return [Use((name,), *usage) for name, usage in metrics.of_pod(namespace_of(pod), name_of(pod)).items()]


def _report_nothing(call: KubectlCall, pods: list[Json]) -> None:
    if call.args:
        raise NotFound(f'podmetrics.metrics.k8s.io "{namespace_of(pods[0])}/{name_of(pods[0])}" not found')
    if pods:
        age_ms = call.client.now_ms - parse_timestamp(pods[0]["metadata"]["creationTimestamp"])
        subject = f"{namespace_of(pods[0])}/{name_of(pods[0])}"
        if age_ms <= METRICS_DELAY_MS:
            raise KubectlError("metrics not available yet")
        raise KubectlError(f"Metrics not available for pod {subject}, age: {format_duration(age_ms)}")
    report_none_found(call)


def _total(names: tuple[str, ...], uses: Iterable[Use]) -> Use:
    parts = list(uses)
    return Use(names, sum(use.cpu for use in parts), sum(use.memory for use in parts))


def _sorted(call: KubectlCall, uses: Iterable[Use]) -> list[Use]:
    key = call.flags["sort-by"]
    return sorted(uses, key=lambda use: (-getattr(use, key) if key else 0, use.names))


def _share(used: int, room: int | None) -> str:
    return f"{100 * used // room}%" if room else "<unknown>"


def _print(call: KubectlCall, titles: list[str], rows: Sequence[list[str]]) -> None:
    lines = rows if call.flags["no-headers"] else [titles, *rows]
    call.out(format_table([*cells, ""] for cells in lines))


_FLAGS = (
    shared_flags.SELECTOR,
    Flag("no-headers", "Leave out the line of titles.", "bool"),
    Flag("show-swap", "Add a column for swap.", "bool", simulated=False),
    Flag("sort-by", "Put the biggest users of this resource first.", choices=("cpu", "memory")),
    Flag("use-protocol-buffers", "Fetch the figures in a binary format.", "bool", default=True),
)

COMMAND = KubectlCommand(
    "top",
    "Show how much CPU and memory is in use",
    description="The figures follow from what each container does. The scheduler looks at requests, not at use.",
    subcommands=[
        KubectlCommand(
            "node",
            "Show what nodes use",
            top_node,
            usage="[NAME | -l label]",
            examples=[("Find the busiest node", "kubectl top node --sort-by=cpu")],
            flags=[*_FLAGS, Flag("show-capacity", "Give shares of the capacity, not of what is allocatable.", "bool")],
            aliases=("nodes", "no"),
            completes="nodes",
        ),
        KubectlCommand(
            "pod",
            "Show what pods use",
            top_pod,
            usage="[NAME | -l label]",
            examples=[("Find the pod that uses most memory", "kubectl top pod -A --sort-by=memory")],
            flags=[
                *_FLAGS,
                shared_flags.ALL_NAMESPACES,
                shared_flags.FIELD_SELECTOR,
                Flag("containers", "Show each container on a line of its own.", "bool"),
                Flag("sum", "Add a line with the totals.", "bool"),
            ],
            aliases=("pods", "po"),
            completes="pods",
        ),
    ],
)
