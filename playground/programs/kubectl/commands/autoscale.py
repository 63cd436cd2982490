"""kubectl autoscale"""

import re
from contextlib import suppress

from playground.machinery.core.autoscalers import KIND, resource_metric, utilization
from playground.machinery.errors import StatusError
from playground.machinery.objects import Json
from playground.machinery.quantity import QuantityError, canonical
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.selecting.selection import Target, select
from playground.programs.kubectl.writing.last_applied import SAVE_CONFIG, with_typed_last_applied
from playground.programs.kubectl.writing.typed import as_typed

_UNITS = {"cpu": "m", "memory": "Mi"}
"""Of a bare number."""


def run(call: KubectlCall) -> None:
    call.require_flags("max")
    flags, printer = call.flags, Printer(call)
    least, most = flags["min"], flags["max"]
    if most < 1:
        raise KubectlError(f"--max=MAXPODS is required and must be at least 1, max: {most}")
    if most < least:
        raise KubectlError(f"--max=MAXPODS must be larger or equal to --min=MINPODS, max: {most}, min: {least}")
    if flags["cpu-percent"] > 0 and flags["cpu"]:
        raise KubectlError("--cpu-percent and --cpu are mutually exclusive")
    goals = {"cpu": utilization(flags["cpu-percent"])} if flags["cpu-percent"] > 0 else {}
    goals |= {name: goal for name in _UNITS if flags[name] and (goal := _goal(name, flags[name]))}

    def autoscale(target: Target) -> None:
        resource = target.resource
        if "scale" not in call.client.subresources_of(resource.served_id):
            raise KubectlError(
                f"cannot autoscale a {resource.kind}: could not find scale subresource for "
                f"{resource.group}/{resource.version}, Resource={resource.plural} in discovery information"
            )
        reference = {"apiVersion": resource.api_version, "kind": resource.kind, "name": target.name}
        spec = {"scaleTargetRef": reference, "maxReplicas": most} | ({"minReplicas": least} if least > 0 else {})
        obj = {"kind": KIND, "metadata": {"name": flags["name"] or target.name}}
        metrics = [resource_metric(name, goal) for name, goal in goals.items()]
        with suppress(StatusError):
            return _create(call, printer, obj | {"apiVersion": "autoscaling/v2", "spec": spec | {"metrics": metrics}})
        # Whatever was wrong, kubectl tries the older version, and only that attempt's error is shown.
        if problem := _why_not_v1(call, goals):
            raise KubectlError(
                "failed to create autoscaling/v2 HPA and the configuration is incompatible with "
                f"autoscaling/v1: {problem}"
            )
        spec["targetCPUUtilizationPercentage"] = goals["cpu"]["averageUtilization"]
        return _create(call, printer, obj | {"apiVersion": "autoscaling/v1", "spec": spec})

    select(call, call.args, fetch=not call.names_files, use_selector=False).visit(autoscale)


def _goal(name: str, text: str) -> Json:
    """Empty for zero."""
    if (text := text.strip()).endswith("%"):
        if not re.fullmatch(r"\+?[0-9]{1,9}", text[:-1]):
            raise KubectlError(f"invalid percentage value: {text[:-1]}")
        return utilization(int(text[:-1])) if int(text[:-1]) else {}
    try:
        amount = canonical(text + _UNITS[name] * bool(re.fullmatch(r"[0-9]+(\.[0-9]+)?", text)))
    except QuantityError:
        raise KubectlError(f"invalid resource {name} value: {text}") from None
    return {} if amount == "0" else {"type": "AverageValue", "averageValue": amount}


def _why_not_v1(call: KubectlCall, goals: dict[str, Json]) -> str:
    if not call.flags["cpu"]:
        return "empty input"
    return "" if goals.keys() == {"cpu"} and goals["cpu"]["type"] == "Utilization" else "%!w(<nil>)"


def _create(call: KubectlCall, printer: Printer, obj: Json) -> None:
    obj = as_typed(call.discovery, obj)
    call.record(obj)
    if call.dry_run == "client":
        printer.print(obj, "created", typed=True)
        return
    obj = with_typed_last_applied(call, obj) if call.flags["save-config"] else obj
    kind = KIND if obj["apiVersion"] == "autoscaling/v2" else f"{obj['apiVersion']}/{KIND}"
    obj = call.client.create(kind, call.namespace, obj, dry_run=bool(call.dry_run), validation="Warn")
    printer.print(as_typed(call.discovery, obj), "autoscaled", typed=True)


COMMAND = KubectlCommand(
    "autoscale",
    "Let the number of replicas follow the load",
    run,
    usage="(-f FILENAME | TYPE NAME | TYPE/NAME) [--min=MINPODS] --max=MAXPODS [--cpu=CPU] [--memory=MEMORY]",
    description="Creates a HorizontalPodAutoscaler. A percentage is one of what the pods request, so they need "
    "requests. Without a target, it aims at 80% of the CPU.",
    examples=[
        ("Keep the pods at half of their CPU request", "kubectl autoscale deployment web --cpu=50% --min=1 --max=10"),
        ("Aim at 200 MiB of memory in each pod", "kubectl autoscale deployment web --memory=200Mi --max=5"),
    ],
    flags=[
        *shared_flags.FILE_FLAGS,
        *OUTPUT_FLAGS,
        shared_flags.DRY_RUN,
        shared_flags.RECORD,
        shared_flags.field_manager("kubectl-autoscale"),
        SAVE_CONFIG,
        Flag("cpu", "The CPU to aim at in each pod, such as 70% or 500m."),
        Flag(
            "cpu-percent",
            "The share of the CPU request to aim at.",
            "int32",
            default=-1,
            deprecated="Use --cpu with percentage or resource quantity format "
            "(e.g., '70%' for utilization or '500m' for milliCPU).",
        ),
        Flag("max", "The most pods to run. Required.", "int32", default=-1),
        Flag("memory", "The memory to aim at in each pod, such as 60% or 200Mi."),
        Flag("min", "The fewest pods to run; by default 1.", "int32", default=-1),
        Flag("name", "The name of the autoscaler; by default that of what it scales."),
    ],
    completes="objects",
    types=["deployment", "replicaset", "replicationcontroller", "statefulset"],
)
