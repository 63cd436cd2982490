"""One turn of an autoscaler: it reads the target's scale and metrics, scales it, and says what it found."""

from collections.abc import Iterator
from dataclasses import dataclass

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.reader import Reader
from playground.cluster.apiserver.registry import NO_SUCH_RESOURCE, Kind
from playground.cluster.apiserver.scale import require_replicas, scale_of, with_replicas
from playground.cluster.controllers.autoscaler.behavior import Behavior
from playground.cluster.controllers.autoscaler.calculator import MetricError, PodMeter, Proposal, ReplicaCalculator
from playground.machinery.core.autoscalers import KIND, source_of
from playground.machinery.errors import NotFound, StatusError
from playground.machinery.objects import Json, condition_of, key_of, labels_of, name_of, namespace_of
from playground.machinery.selectors import SelectorError, matches, parse_selector

COMPONENT = "horizontal-pod-autoscaler"
_SUBJECTS = {
    "Object": "object",
    "Pods": "pods",
    "Resource": "{} resource",
    "ContainerResource": "{} container",
    "External": "{} external",
}


def find_target(api: Reader, autoscaler: Json) -> tuple[Kind, Json]:
    """Raises `StatusError`. The version in the reference does not matter."""
    reference = autoscaler["spec"]["scaleTargetRef"]
    group, name = reference.get("apiVersion", "").rpartition("/")[0], reference["kind"]
    resource = next((it for it in api.registry.resources if (it.group, it.kind) == (group, name)), None)
    if not resource:
        raise NotFound(f'no matches for kind "{name}" in group "{group}"')
    kind = api.registry.get(resource.kind_id)
    if not resource.simulated or not resource.namespaced or "scale" not in kind.strategy.subresources:
        raise NotFound(NO_SUCH_RESOURCE)
    return kind, require_replicas(kind, api.get(resource.kind_id, namespace_of(autoscaler), reference["name"]))


@dataclass
class Turn:
    api: InternalClient
    autoscaler: Json
    memory: Json
    meter: PodMeter | None

    def __post_init__(self) -> None:
        self._status = dict(self.autoscaler["status"])
        self._conditions = {it["type"]: it for it in self._status.get("conditions", ())}
        self._goes_on = False

    def take(self) -> bool:
        """Returns whether another turn may come out otherwise, though nothing else changes."""
        try:
            kind, target = find_target(self.api, self.autoscaler)
        except StatusError as error:
            self._warn("FailedGetScale", error.message)
            why = f"the HPA controller was unable to get the target's current scale: {error.message}"
            self._set("AbleToScale", False, "FailedGetScale", why)
        else:
            why = "the HPA controller was able to get the target's current scale"
            self._set("AbleToScale", True, "SucceededGetScale", why)
            self._scale(kind, target)
        self.api.update_status(self.autoscaler, self._status | {"conditions": list(self._conditions.values())})
        return self._goes_on

    def _scale(self, kind: Kind, target: Json) -> None:
        spec, scale, now_ms = self.autoscaler["spec"], scale_of(kind, target), self.api.clock.now_ms
        current = scale["spec"].get("replicas", 0)
        self.memory["recommended"] = self.memory["recommended"] or [[current, now_ms]]
        self._status |= {"currentReplicas": current, "currentMetrics": None}
        behavior = Behavior(spec, self.memory, current, now_ms)
        if not current:
            why = "scaling is disabled since the replica count of the target is zero"
            self._set("ScalingActive", False, "ScalingDisabled", why)
            desired, reason = 0, ""
        elif current > spec["maxReplicas"]:
            desired, reason = spec["maxReplicas"], "Current number of replicas above Spec.MaxReplicas"
        elif current < spec["minReplicas"]:
            desired, reason = spec["minReplicas"], "Current number of replicas below Spec.MinReplicas"
        else:
            try:
                wanted, metric_name, _ = self._propose(scale, current)
            except MetricError as error:
                self._warn("FailedComputeMetricsReplicas", str(error))
                return
            reason = (
                f"{metric_name} above target" if wanted > current else "All metrics below target" * (wanted < current)
            )
            desired = self._normalize(behavior, wanted)
        if desired == current or self._rescale(with_replicas(kind, target, desired), desired, reason):
            self._status["desiredReplicas"] = desired
            if desired != current:
                behavior.note_change(desired)

    def _normalize(self, behavior: Behavior, wanted: int) -> int:
        stable = behavior.stabilize(wanted)
        limited = behavior.limit(stable.replicas)
        self._set("AbleToScale", True, stable.reason, stable.message)
        self._set("ScalingLimited", limited.replicas != stable.replicas, limited.reason, limited.message)
        self._goes_on |= not behavior.is_settled
        return limited.replicas

    def _rescale(self, scaled: Json, replicas: int, reason: str) -> bool:
        news, self._goes_on = f"New size: {replicas}; reason: {reason}", True
        # The event has no reason when an earlier recommendation decides.
        explanation = reason or self._conditions["AbleToScale"]["message"]
        try:
            with (
                self.api.using(self.api.request._replace(subresource="scale")),
                self.api.noting(autoscaler=name_of(self.autoscaler), reason=explanation),
            ):
                self.api.update(scaled)
        except StatusError as error:
            self._warn("FailedRescale", f"{news}; error: {error.message}")
            why = f"the HPA controller was unable to update the target scale: {error.message}"
            self._set("AbleToScale", False, "FailedUpdateScale", why)
            return False
        why = f"the HPA controller was able to update the target scale to {replicas}"
        self._set("AbleToScale", True, "SucceededRescale", why)
        self.api.record_event(self.autoscaler, "Normal", "SuccessfulRescale", news, COMPONENT)
        self._status["lastScaleTime"] = self.api.clock.timestamp()
        return True

    def _propose(self, scale: Json, current: int) -> Proposal:
        """The largest. With a metric missing, the others may add pods but take none away. Raises `MetricError`."""
        namespace, metrics = namespace_of(self.autoscaler), self.autoscaler["spec"]["metrics"]
        calculator = ReplicaCalculator(namespace, self._own_pods(scale), self.meter, current, self.api.clock.now_ms)
        proposals, statuses, failures = [], [], []
        for metric in metrics:
            try:
                proposals.append(calculator.propose(metric))
                statuses.append(proposals[-1].status)
            except MetricError as error:
                self._warn(f"FailedGet{metric['type']}Metric", str(error))
                statuses.append({"type": ""})
                failures.append((metric, error))
        self._status["currentMetrics"] = statuses
        self._goes_on |= calculator.awaits_pods
        largest = max(proposals, key=lambda it: it.replicas, default=None)
        if largest and not (failures and largest.replicas < current):
            why = f"the HPA was able to successfully calculate a replica count from {largest.metric_name}"
            self._set("ScalingActive", True, "ValidMetricFound", why)
            return largest
        metric, first = failures[0]
        why = f"the HPA was unable to compute the replica count: {first}"
        self._set("ScalingActive", False, f"FailedGet{metric['type']}Metric", why)
        source = source_of(metric)
        subject = _SUBJECTS[metric["type"]].format(source.get("container") or source.get("metric", source)["name"])
        raise MetricError(
            f"invalid metrics ({len(failures)} invalid out of {len(metrics)}), "
            f"first error is: failed to get {subject} metric value: {first}"
        )

    def _own_pods(self, scale: Json) -> list[Json]:
        """Raises `MetricError`."""
        if not (text := scale["status"].get("selector")):
            why = "the HPA target's scale is missing a selector"
            self._warn("SelectorRequired", "selector is required")
            self._set("ScalingActive", False, "InvalidSelector", why)
            raise MetricError("selector is required")
        try:
            selector = parse_selector(text)
        except SelectorError as error:
            why = f"couldn't convert selector into a corresponding internal selector object: {error}"
            raise self._refusal("InvalidSelector", why) from None
        pods = [pod for pod in self.api.list("Pod", namespace_of(self.autoscaler)) if matches(selector, labels_of(pod))]
        if len(rivals := list(self._autoscalers_of(pods))) > 1:
            why = f"pods by selector {text} are controlled by multiple HPAs: [{' '.join(rivals)}]"
            raise self._refusal("AmbiguousSelector", why)
        return pods

    def _autoscalers_of(self, pods: list[Json]) -> Iterator[str]:
        for other in self.api.list(KIND, namespace_of(self.autoscaler)):
            try:
                text = scale_of(*find_target(self.api, other))["status"].get("selector")
                selector = parse_selector(text) if text else None
            except (StatusError, SelectorError):
                continue
            if selector and any(matches(selector, labels_of(pod)) for pod in pods):
                yield key_of(other)

    def _refusal(self, reason: str, message: str) -> MetricError:
        self._warn(reason, message)
        self._set("ScalingActive", False, reason, message)
        return MetricError(message)

    def _set(self, condition_type: str, is_true: bool, reason: str, message: str) -> None:
        old, status = condition_of(self.autoscaler, condition_type) or {}, str(is_true)
        since = old.get("lastTransitionTime") if old.get("status") == status else self.api.clock.timestamp()
        said = {"type": condition_type, "status": status, "reason": reason, "message": message}
        self._conditions[condition_type] = said | {"lastTransitionTime": since}

    def _warn(self, reason: str, message: str) -> None:
        self.api.record_event(self.autoscaler, "Warning", reason, message, COMPONENT)
