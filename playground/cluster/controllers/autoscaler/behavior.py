"""What holds an autoscaler back: its stabilization windows, its policies and its bounds."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import Json, dig

USUAL_DOWN_WINDOW_SECONDS = 300
_MESSAGES = {
    "ReadyForNewScale": "recommended size matches current size",
    "ScaleUpStabilized": (
        "recent recommendations were lower than current one, applying the lowest recent recommendation"
    ),
    "ScaleDownStabilized": (
        "recent recommendations were higher than current one, applying the highest recent recommendation"
    ),
    "DesiredWithinRange": "the desired count is within the acceptable range",
    "TooFewReplicas": "the desired replica count is less than the minimum replica count",
    "TooManyReplicas": "the desired replica count is more than the maximum replica count",
    "ScaleUpLimit": "the desired replica count is increasing faster than the maximum scale rate",
    "ScaleDownLimit": "the desired replica count is decreasing faster than the maximum scale rate",
}


class Step(NamedTuple):
    replicas: int
    reason: str

    @property
    def message(self) -> str:
        return _MESSAGES[self.reason]


@dataclass
class Behavior:
    spec: Json
    memory: Json
    """`recommended`: each number of replicas, and when it last was. `changes`: each gain or loss, and its time."""
    current: int
    now_ms: int

    @property
    def is_settled(self) -> bool:
        """Whether time alone would change nothing, after `stabilize`."""
        return len(self.memory["recommended"]) == 1 and not self.memory["changes"]

    def stabilize(self, wanted: int) -> Step:
        up_ms, down_ms = self._window_ms("scaleUp", 0), self._window_ms("scaleDown", USUAL_DOWN_WINDOW_SECONDS)
        earlier = [it for it in self.memory["recommended"] if it[0] != wanted and self._is_within(it, up_ms, down_ms)]
        self.memory["recommended"] = [*earlier, [wanted, self.now_ms]]
        periods = [it["periodSeconds"] * SECOND_MS for rules in self._rules.values() for it in rules["policies"]]
        self.memory["changes"] = [it for it in self.memory["changes"] if self._is_within(it, 0, *periods)]
        lowest = min([wanted, *(it[0] for it in earlier if self._is_within(it, up_ms))])
        highest = max([wanted, *(it[0] for it in earlier if self._is_within(it, down_ms))])
        replicas = min(max(self.current, lowest), highest) if self._rules else highest
        if replicas == wanted:
            return Step(replicas, "ReadyForNewScale")
        return Step(replicas, "ScaleUpStabilized" if self._rules and wanted >= self.current else "ScaleDownStabilized")

    def limit(self, wanted: int) -> Step:
        least, most, current = self.spec["minReplicas"], self.spec["maxReplicas"], self.current
        ceiling = max(current, self._reach("scaleUp", 1)) if self._rules else max(2 * current, 4)
        floor = min(current, self._reach("scaleDown", -1)) if self._rules else least
        if wanted > min(ceiling, most):
            return Step(ceiling, "ScaleUpLimit") if ceiling < most else Step(most, "TooManyReplicas")
        if wanted < max(floor, least):
            return Step(floor, "ScaleDownLimit") if floor > least else Step(least, "TooFewReplicas")
        return Step(wanted, "DesiredWithinRange")

    def note_change(self, replicas: int) -> None:
        if self._rules:
            self.memory["changes"].append([replicas - self.current, self.now_ms])

    @property
    def _rules(self) -> Json:
        rules: Json = self.spec.get("behavior", {})
        return rules

    def _window_ms(self, direction: str, usual_seconds: int) -> int:
        return int(dig(self._rules, direction, "stabilizationWindowSeconds", default=usual_seconds)) * SECOND_MS

    def _is_within(self, entry: list[int], *spans_ms: int) -> bool:
        return entry[1] > self.now_ms - max(spans_ms)

    def _reach(self, direction: str, sign: int) -> int:
        """The furthest that the policies allow, each counted from the start of its period."""
        rules, reaches = self._rules[direction], []
        if rules["selectPolicy"] == "Disabled":
            return self.current
        for policy in rules["policies"]:
            recent = (it for it in self.memory["changes"] if self._is_within(it, policy["periodSeconds"] * SECOND_MS))
            start = self.current - sum(gain for gain, _ in recent)
            share = start * (1 + sign * policy["value"] / 100)
            by_percent = math.ceil(share) if sign > 0 else int(share)
            reaches.append(start + sign * policy["value"] if policy["type"] == "Pods" else by_percent)
        return int(max(reaches) if (rules["selectPolicy"] == "Max") == (sign > 0) else min(reaches))
