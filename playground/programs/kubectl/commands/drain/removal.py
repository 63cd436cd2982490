"""Evicting or deleting a node's pods, and waiting until they are gone."""

from playground.machinery.errors import NotFound, StatusError, TooManyRequests
from playground.machinery.go.durations import format_duration
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, key_of, name_of, namespace_of, uid_of
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.commands.drain.filters import is_overdue
from playground.programs.kubectl.errors import KubectlError, raise_all
from playground.programs.kubectl.waiting import Waits

_RETRY_MS = 5000
_FRUITLESS_ROUNDS_SHOWN = 3


def new_progress(call: KubectlCall, pods: list[Json]) -> Json:
    """Data, so that a drain in the background can be resumed."""
    deadline_ms = call.client.now_ms + call.flags["timeout"] if call.flags["timeout"] else None
    pending = [{"metadata": {key: pod["metadata"][key] for key in ("name", "namespace", "uid")}} for pod in pods]
    return {"pending": pending, "leaving": [], "errors": [], "deadline_ms": deadline_ms, "retry_ms": None}


class Removal:
    def __init__(self, waits: Waits, node: str, progress: Json) -> None:
        self._waits, self._call, self._node, self._progress = waits, waits.call, node, progress
        flags = self._call.flags
        self._deadline_ms: int | None = progress["deadline_ms"]
        self._grace_seconds = None if flags["grace-period"] < 0 else flags["grace-period"]
        self._outcome = "deleted" if flags["disable-eviction"] else "evicted"
        self._leaving: list[Json] = progress["leaving"]
        self._errors: list[str] = progress["errors"]

    def go_on(self) -> None:
        if self._call.flags["disable-eviction"]:
            self._delete()
        else:
            self._evict()
        if not self._all_gone() and (
            self._is_late() or not self._waits.until(self._all_gone, self._deadline_ms, "the node's pods to end")
        ):
            if self._call.flags["disable-eviction"]:
                raise KubectlError("context deadline exceeded")
            self._errors += [
                f"error when waiting for pod {quote(name_of(pod))} in namespace {quote(namespace_of(pod))} "
                "to terminate: context deadline exceeded"
                for pod in self._leaving
            ]
        raise_all([KubectlError(message) for message in self._errors])

    def _is_late(self) -> bool:
        return self._deadline_ms is not None and self._deadline_ms <= self._call.client.now_ms

    def _delete(self) -> None:
        pods, self._progress["pending"] = self._progress["pending"], []
        for pod in pods:
            self._call.client.delete(
                "Pod",
                namespace_of(pod),
                name_of(pod),
                grace_seconds=self._grace_seconds,
                dry_run=bool(self._call.dry_run),
            )
        # kubectl waits for them even after a dry run.
        self._leaving += pods

    def _evict(self) -> None:
        progress, fruitless_rounds = self._progress, 0
        while pods := progress["pending"]:
            if progress["retry_ms"]:
                self._waits.until(self._pause, progress["retry_ms"], "the next try")
            if self._deadline_ms is None and fruitless_rounds >= _FRUITLESS_ROUNDS_SHOWN:
                self._wait_for_a_budget()
            refused = [pod for pod in pods if not self._try_to_evict(pod)]
            fruitless_rounds = fruitless_rounds + 1 if len(refused) == len(pods) else 0
            progress |= {"pending": refused, "retry_ms": self._call.client.now_ms + _RETRY_MS}

    def _try_to_evict(self, pod: Json) -> bool:
        """Whether the matter is settled, for better or worse."""
        call = self._call
        call.out(f"evicting pod {key_of(pod)}{' (server dry run)' if call.dry_run else ''}\n")
        failure = f"error when evicting pods/{quote(name_of(pod))} -n {quote(namespace_of(pod))}"
        if self._is_late():
            timeout = format_duration(call.flags["timeout"])
            self._errors.append(f"{failure}: global timeout reached: {timeout}")
            return True
        try:
            call.client.evict(
                namespace_of(pod), name_of(pod), grace_seconds=self._grace_seconds, dry_run=bool(call.dry_run)
            )
        except TooManyRequests as error:
            call.err(f"{failure} (will retry after {format_duration(_RETRY_MS)}): {error}\n")
            return False
        except NotFound:
            pass
        except StatusError as error:
            self._errors.append(f"{failure}: {error}")
        else:
            self._leaving += [] if call.dry_run else [pod]
        return True

    def _pause(self) -> bool:
        self._all_gone()
        return False

    def _wait_for_a_budget(self) -> None:
        """kubectl would try for ever. Waiting for a change instead lets the terminal notice that none will come."""
        budgets = self._call.client.list("PodDisruptionBudget")

        def changed() -> bool:
            self._all_gone()
            return self._call.client.list("PodDisruptionBudget") != budgets

        self._call.context.wait(changed, timeout_ms=None, what="a disruption budget to allow the eviction")

    def _all_gone(self) -> bool:
        """Report the pods that have gone since the last look."""
        if not self._leaving:
            return True
        on_node = self._call.client.list("Pod", field_selector=f"spec.nodeName={self._node}")
        present = {uid_of(pod): pod for pod in on_node}
        for pod in self._leaving:
            if uid_of(pod) not in present:
                self._call.out(f"pod/{name_of(pod)} {self._outcome}\n")
        staying = [pod for pod in self._leaving if uid_of(pod) in present]
        self._leaving[:] = [pod for pod in staying if not is_overdue(self._call, present[uid_of(pod)])]
        return not self._leaving
