"""Hooks: objects that are made at one moment of a release's life, and waited for one by one."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from playground.machinery.clock import format_timestamp
from playground.machinery.objects import Json, name_of
from playground.programs.helm.command import HelmCall
from playground.programs.helm.errors import HelmError, doing
from playground.programs.helm.releases.objects import Objects
from playground.programs.helm.releases.release import Release


def hooks_for(release: Release, event: str) -> list[Json]:
    found = (hook for hook in release.hooks if event in hook["events"])
    return sorted(found, key=lambda hook: (hook.get("weight", 0), hook["name"]))


def run_hooks(call: HelmCall, release: Release, event: str) -> None:
    if not call.flags["no-hooks"]:
        run = HookRun(call, release, event)
        try:
            run.execute(hooks_for(release, event))
        finally:
            run.clean_up()


def pod_log(call: HelmCall, pod: Json, container: str) -> str:
    lines = call.client.log(pod["metadata"]["namespace"], name_of(pod), container)
    return "".join(line.text.removesuffix("\n") + "\n" for line in lines)


@dataclass
class HookRun:
    call: HelmCall
    release: Release
    event: str
    _ended: list[tuple[Json, str]] = field(default_factory=list)

    @property
    def _objects(self) -> Objects:
        return Objects(self.call, self.release.name, is_server_side=self.release.is_server_side)

    def execute(self, hooks: Iterable[Json]) -> None:
        for hook in hooks:
            hook.setdefault("delete_policies", ["before-hook-creation"])
            self._delete(hook, "before-hook-creation")
            with doing(f"unable to build kubernetes object for {self.event} hook {hook['path']}"):
                members = self._objects.read(hook["manifest"], validate=True)
            started, phase = format_timestamp(self.call.now_ms), "Failed"
            try:
                with doing(f"warning: Hook {self.event} {hook['path']} failed"):
                    self._objects.create(members)
                try:
                    self._objects.await_hook(members)
                except HelmError:
                    self._end(hook, "hook-failed")
                    raise
                self._end(hook, "hook-succeeded")
                phase = "Succeeded"
            finally:
                ended = format_timestamp(self.call.now_ms)
                hook["last_run"] = {"started_at": started, "completed_at": ended, "phase": phase}

    def clean_up(self) -> None:
        for hook, outcome in reversed(self._ended):
            self._delete(hook, outcome)

    def _end(self, hook: Json, outcome: str) -> None:
        self._ended.append((hook, outcome))
        if outcome not in hook.get("output_log_policies", ()) or hook["kind"] not in ("Job", "Pod"):
            return
        labels, fields = (
            (f"job-name={hook['name']}", "") if hook["kind"] == "Job" else ("", f"metadata.name={hook['name']}")
        )
        for pod in self.call.client.list("Pod", self.release.namespace, label_selector=labels, field_selector=fields):
            for container in pod["spec"]["containers"]:
                if text := pod_log(self.call, pod, container["name"]):
                    self.call.log("INFO", text.removesuffix("\n"))

    def _delete(self, hook: Json, policy: str) -> None:
        # Deleting a definition would delete every object of its kind.
        if policy in hook["delete_policies"] and hook["kind"] != "CustomResourceDefinition":
            with doing(f"unable to build kubernetes object for deleting hook {hook['path']}"):
                members = self._objects.read(hook["manifest"])
            self._objects.delete(members)
            if self.event == "test" or self.call.flags["wait"] != "hookOnly":
                self._objects.await_deletion(members)
