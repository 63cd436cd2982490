"""kubectl rollout status"""

from contextlib import suppress
from functools import partial

from playground.machinery.errors import Expired
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, condition_of, dig, name_of
from playground.programs.kubectl import watching
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.rollout import workloads
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.selecting.selection import Target
from playground.programs.kubectl.waiting import Waits


def run(call: KubectlCall) -> int:
    if call.flags["revision"] < 0:
        raise KubectlError(f"revision must be a positive integer: {call.flags['revision']}")
    waits = Waits(call, {}, call.context.waits_as_job)
    return waits.visit(workloads.select_workloads(call).found, partial(_follow, call, waits))


def resume(call: KubectlCall, state: Json, text: str | None) -> int:
    waits = Waits(call, state, is_job=True)
    return waits.visit(waits.targets_left(), partial(_follow, call, waits))


def _follow(call: KubectlCall, waits: Waits, target: Target, notes: Json) -> None:
    if target.kind not in workloads.KINDS:
        raise KubectlError(f"no status viewer has been implemented for {workloads.group_kind(target)}")
    call.client.needs_copies = False
    fields = f"metadata.name={target.name}"
    watch: Json = notes.setdefault("watch", {})

    def new_versions() -> list[Json | None]:
        """None stands for a deletion. As an informer does, it lists first, and again if its watch has expired."""
        if watch:
            with suppress(Expired):
                events = watching.take_events(call, watch, target.kind, target.namespace, field_selector=fields)
                return [None if event.type == "DELETED" else event.obj for event in events]
        watch.update(watching.open_watch(call))
        return [next(iter(call.client.list(target.kind, target.namespace, field_selector=fields)), None)]

    def report() -> bool:
        return any(_report(call, target, obj) or not call.flags["watch"] for obj in new_versions())

    timeout_ms = call.flags["timeout"]
    deadline_ms = notes.setdefault("deadline_ms", call.client.now_ms + timeout_ms if timeout_ms > 0 else None)
    if not waits.until(report, deadline_ms, f"the rollout of {target.ref} to finish"):
        raise KubectlError("timed out waiting for the condition")


def _report(call: KubectlCall, target: Target, obj: Json | None) -> bool:
    """Print the line for one version of the object, and return whether the rollout has finished."""
    if obj is None:
        raise KubectlError("object has been deleted")
    if target.kind == "StatefulSet":
        line = _stateful_set_progress(obj)
        call.out(f"{line}...\n")
        return not line.lower().startswith("waiting")
    is_deployment = target.kind == "Deployment"
    noun = "deployment" if is_deployment else "daemon set"
    remaining = _deployment_remaining(obj, call.flags["revision"]) if is_deployment else _daemon_set_remaining(obj)
    if not _is_observed(obj):
        call.out(f"Waiting for {noun} spec update to be observed...\n")
    elif remaining:
        call.out(f"Waiting for {noun} {quote(target.name)} rollout to finish: {remaining}...\n")
    else:
        call.out(f"{noun} {quote(target.name)} successfully rolled out\n")
        return True
    return False


def _is_observed(obj: Json) -> bool:
    return bool(obj["metadata"]["generation"] <= dig(obj, "status", "observedGeneration", default=0))


def _counts(obj: Json, *fields: str) -> list[int]:
    return [dig(obj, "status", field, default=0) for field in fields]


def _deployment_remaining(deployment: Json, revision: int) -> str:
    running = workloads.revision_of(deployment)
    if revision not in (0, running):
        raise KubectlError(f"desired revision ({revision}) is different from the running revision ({running})")
    if (
        _is_observed(deployment)
        and dig(condition_of(deployment, "Progressing"), "reason") == "ProgressDeadlineExceeded"
    ):
        raise KubectlError(f"deployment {quote(name_of(deployment))} exceeded its progress deadline")
    wanted = deployment["spec"]["replicas"]
    total, updated, available = _counts(deployment, "replicas", "updatedReplicas", "availableReplicas")
    if updated < wanted:
        return f"{updated} out of {wanted} new replicas have been updated"
    if total > updated:
        return f"{total - updated} old replicas are pending termination"
    return f"{available} of {updated} updated replicas are available" if available < updated else ""


def _daemon_set_remaining(daemon_set: Json) -> str:
    if daemon_set["spec"]["updateStrategy"]["type"] != "RollingUpdate":
        raise KubectlError("rollout status is only available for RollingUpdate strategy type")
    wanted, updated, available = _counts(
        daemon_set, "desiredNumberScheduled", "updatedNumberScheduled", "numberAvailable"
    )
    if updated < wanted:
        return f"{updated} out of {wanted} new pods have been updated"
    return f"{available} of {wanted} updated pods are available" if available < wanted else ""


def _stateful_set_progress(stateful_set: Json) -> str:
    strategy, wanted = stateful_set["spec"]["updateStrategy"], stateful_set["spec"]["replicas"]
    if strategy["type"] != "RollingUpdate":
        raise KubectlError("rollout status is only available for RollingUpdate strategy type")
    if not _is_observed(stateful_set):
        return "Waiting for statefulset spec update to be observed"
    ready, updated, current = _counts(stateful_set, "readyReplicas", "updatedReplicas", "currentReplicas")
    if ready < wanted:
        return f"Waiting for {wanted - ready} pods to be ready"
    if "rollingUpdate" in strategy:
        if updated < (due := wanted - strategy["rollingUpdate"]["partition"]):
            return f"Waiting for partitioned roll out to finish: {updated} out of {due} new pods have been updated"
        return f"partitioned roll out complete: {updated} new pods have been updated"
    revision = stateful_set["status"].get("updateRevision", "")
    if revision != stateful_set["status"].get("currentRevision", ""):
        return f"waiting for statefulset rolling update to complete {updated} pods at revision {revision}"
    return f"statefulset rolling update complete {current} pods at revision {revision}"


COMMAND = KubectlCommand(
    "status",
    "Follow a rollout until it has finished",
    run,
    usage=workloads.USAGE,
    examples=[
        ("Wait until the new pods are up", "kubectl rollout status deployment/web"),
        ("Give up after half a minute", "kubectl rollout status daemonset/agent --timeout=30s"),
    ],
    flags=[
        *workloads.FLAGS,
        Flag("revision", "Fail if another revision than this is being rolled out; 0 accepts any.", "int"),
        Flag("timeout", "How long to wait; 0 is without limit.", "duration"),
        Flag("watch", "Keep reporting until the rollout has finished.", "bool", "w", default=True),
    ],
    resume=resume,
    completes="objects",
    types=workloads.TYPES,
)
