"""Waiting for each of several objects in turn, which `wait` and `rollout status` do.

They move the clock on, unless the learner may act in another terminal. Then they go on as the foreground job.
"""

from collections.abc import Callable
from dataclasses import dataclass

from playground.machinery.objects import Json, uid_of
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.context import Suspend
from playground.programs.kubectl.errors import FAILURES, raise_all, render
from playground.programs.kubectl.selecting.resource_types import resource_for
from playground.programs.kubectl.selecting.selection import Target


@dataclass
class Waits:
    call: KubectlCall
    state: Json
    """All that the command needs to go on."""
    is_job: bool

    def until(self, done: Callable[[], bool], deadline_ms: int | None, what: str) -> bool:
        """Returns False if the deadline comes first. A job that is resumed asks again, with the same deadline."""
        left_ms = None if deadline_ms is None else deadline_ms - self.call.client.now_ms
        if not self.is_job:
            return self.call.context.wait(done, timeout_ms=left_ms, what=what)
        if (left_ms is None or left_ms >= 0) and done():
            return True
        if left_ms is not None and left_ms <= 0:
            return False
        raise Suspend("wait", self.state, due_ms=deadline_ms)

    def visit(self, found: list[Target | Exception], action: Callable[[Target, Json], None]) -> int:
        """As `Selection.visit`. The action gets a place for its notes on the object, which outlast a suspension."""
        errors: list[Exception] = []
        for index, each in enumerate(found):
            try:
                if isinstance(each, Exception):
                    errors.append(each)
                else:
                    action(each, self.state.setdefault("notes", {}))
            except Suspend:
                self._keep(found[index:], errors)
                raise
            except FAILURES as error:
                errors.append(error)
            self.state["notes"] = {}
        if earlier := self.state.get("errors"):
            self.call.err(earlier)
        raise_all(errors)
        return int(bool(earlier))

    def targets_left(self) -> list[Target | Exception]:
        discovery = self.call.client.discovery
        targets: list[Target | Exception] = []
        for plural, namespace, name, uid in self.state["targets"]:
            resource = resource_for(discovery, plural)
            obj = {"apiVersion": resource.api_version, "kind": resource.kind, "metadata": {"name": name, "uid": uid}}
            targets.append(Target(resource, namespace, name, obj))
        return targets

    def _keep(self, left: list[Target | Exception], errors: list[Exception]) -> None:
        failures = [*errors, *(each for each in left if isinstance(each, Exception))]
        self.state["errors"] = self.state.get("errors", "") + "".join(map(render, failures))
        self.state["targets"] = [
            [each.resource.qualified_plural, each.namespace, each.name, uid_of(each.obj)]
            for each in left
            if isinstance(each, Target)
        ]
