"""Deleting objects and waiting until they are gone, for `delete` and for the `--force` of other verbs."""

from dataclasses import dataclass

from playground.machinery.errors import Forbidden, NotFound, StatusError
from playground.machinery.go.golang import quote
from playground.machinery.go.strconv import parse_bool
from playground.machinery.objects import Json, uid_of
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError, with_source
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import DRY_RUN_NOTES
from playground.programs.kubectl.selecting.selection import Target
from playground.programs.kubectl.waiting import Waits

CASCADE = Flag(
    "cascade",
    "What becomes of the objects that it owns: deleted afterwards (background), first (foreground), or kept (orphan).",
    default="background",
    bare="background",
    choices=("background", "foreground", "orphan"),
)
GRACE_PERIOD = Flag(
    "grace-period",
    "Seconds that a pod gets to stop; negative means its own setting, 0 needs --force.",
    "int",
    default=-1,
)
TIMEOUT = Flag("timeout", "How long to wait for a deletion to finish; 0 is without limit.", "duration")
WAIT = Flag("wait", "Return only when the deleted objects are gone.", "bool")


def propagation(call: KubectlCall) -> str:
    text: str = call.flags["cascade"]
    if text in CASCADE.choices:
        return text.title()
    try:
        instead = "background" if parse_bool(text) else "orphan"
    except ValueError:
        raise KubectlError(f'invalid cascade value ({text}). Must be "background", "foreground", or "orphan"') from None
    call.err(f"warning: --cascade={text} is deprecated (boolean value) and can be replaced with --cascade={instead}.\n")
    return instead.title()


@dataclass
class Deleter:
    call: KubectlCall
    propagation: str
    grace_seconds: int
    """Negative leaves it to the object."""

    def delete(self, target: Target) -> str:
        """Returns the object's UID, by which it is told from a successor of the same name."""
        if not target.name:
            raise with_source("deleting", target.source, KubectlError("resource name may not be empty"))
        try:
            deleted = self.call.client.delete(
                target.kind,
                target.namespace,
                target.name,
                grace_seconds=None if self.grace_seconds < 0 else self.grace_seconds,
                propagation=self.propagation,
                dry_run=self.call.dry_run == "server",
            )
        except StatusError as error:
            raise with_source("deleting", target.source, error) from None
        return uid_of(deleted)

    def report(self, target: Target) -> None:
        done = "force deleted" if self.grace_seconds == 0 else "deleted"
        place = f" from {target.namespace} namespace" if target.namespace else ""
        dry_run = DRY_RUN_NOTES[self.call.dry_run]
        self.call.out(f"{target.resource.qualified_kind} {quote(target.name)} {done}{place}{dry_run}\n")

    def wait(self, deleted: list[tuple[Target, str]]) -> list[Target]:
        """Wait for objects, each with its UID, and return those that outlast `--timeout`."""
        pending = deleted[::-1]

        def all_gone() -> bool:
            while pending and self._is_gone(*pending[-1]):
                pending.pop()
            return not pending

        if not all_gone():
            timeout_ms = max(self.call.flags["timeout"], 0) or None
            self.call.context.wait(all_gone, timeout_ms=timeout_ms, what=f"{pending[-1][0].ref} to be deleted")
        return self.remaining(pending[::-1])

    def job_state(self, deleted: list[tuple[Target, str]]) -> Json:
        """For `wait_as_job`."""
        targets = [[it.resource.qualified_plural, it.namespace, it.name, uid] for it, uid in deleted]
        timeout_ms = self.call.flags["timeout"]
        return {"targets": targets, "deadline_ms": self.call.client.now_ms + timeout_ms if timeout_ms > 0 else None}

    def wait_as_job(self, state: Json) -> list[Target]:
        """As `wait`, but it raises `Suspend` where that would move the clock."""
        waits = Waits(self.call, state, is_job=True)
        deleted = [(it, uid_of(it.obj)) for it in waits.targets_left() if isinstance(it, Target)]
        waits.until(lambda: not self.remaining(deleted), state["deadline_ms"], "the objects to be deleted")
        return self.remaining(deleted)

    def remaining(self, deleted: list[tuple[Target, str]]) -> list[Target]:
        return [target for target, uid in deleted if not self._is_gone(target, uid)]

    def _is_gone(self, target: Target, uid: str) -> bool:
        try:
            return uid_of(self.call.client.get(target.kind, target.namespace, target.name)) != uid
        except (Forbidden, NotFound):
            # Whoever may not look cannot wait.
            return True


def timed_out(target: Target) -> KubectlError:
    return KubectlError(f"timed out waiting for the condition on {target.resource.plural}/{target.name}")
