"""Keeps the chronicle. It is no part of Kubernetes, and never writes to the cluster."""

from collections.abc import Iterable
from functools import cached_property

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.chronicle.entries import NEWEST_KEPT, ChronicleEntry, Entries, Fact
from playground.cluster.controllers.chronicle.facts import WORKLOADS, fact_of
from playground.cluster.controllers.chronicle.parents import parent_of
from playground.cluster.controllers.daemon_set.template import target_node
from playground.cluster.controllers.pod_gc import PodGarbageCollector
from playground.machinery.objects import Json, controller_of, dig, key_of, kind_id, name_of, namespace_of, uid_of
from playground.machinery.selectors import format_selector


class Chronicler(Controller):
    """Its memory holds the `entries` since the first command, and how many there may be before some are dropped."""

    name = "chronicler"
    is_in_controller_manager = False
    watches = ("*", "Event")

    @cached_property
    def entries(self) -> Entries:
        return Entries(self.memory.get("entries", ()))

    def load(self, memory: Json) -> None:
        """An entry never changes once it is added, so copies share them."""
        self.memory = memory | {"entries": list(memory["entries"])}

    def keys(self, change: Change) -> Iterable[str]:
        if self.memory or change.request.command:
            self._notice(change)
        return ["prune"] if self.memory and len(self.memory["entries"]) > self.memory["room"] else []

    def reconcile(self, key: str) -> None:
        kept = self.entries.worth_keeping({uid_of(obj) for obj in self.api.store.everything()})
        self.memory = {"entries": kept, "room": len(kept) + max(NEWEST_KEPT, len(kept) // 2)}
        self.entries = Entries(kept)

    def _notice(self, change: Change) -> None:
        store, obj, request = self.api.store, change.obj, change.request
        if change.kind == "Event":
            if change.new and obj.get("reason") == "FailedCreate" and not request.command:
                self._notice_refusal(change)
        elif found := fact_of(change, by_command=bool(request.command)):
            fact, note = found
            if fact == "failed" and request.field_manager == PodGarbageCollector.name:
                return  # It is about to delete the pod, which says more.
            if fact == "emptied":
                self._add(change, fact, self.api.find("Service", namespace_of(obj), name_of(obj)), note)
            elif change.kind in ("Pod", "Node", "Namespace", "Service", *WORKLOADS) or store.dependents(uid_of(obj)):
                self._add(change, fact, change.old if fact == "released" else obj, note)
        elif request.command and request.field_manager == "node":
            self._add(change, "machine changed", self.api.find("Node", "", name_of(obj)), {})

    def _notice_refusal(self, change: Change) -> None:
        about = change.obj["involvedObject"]
        owner = self.api.find(about["kind"], about.get("namespace", ""), about["name"])
        self._add(change, "refused", owner, {"message": change.obj["message"].rpartition("is forbidden: ")[2]})

    def _add(self, change: Change, fact: Fact, obj: Json | None, note: Json) -> None:
        if not obj:
            return
        request, owner = change.request, controller_of(obj)
        entry = ChronicleEntry(
            revision=change.revision,
            time_ms=self.api.clock.now_ms,
            actor=request.field_manager,
            fact=fact,
            kind=kind_id(obj),
            key=key_of(obj),
            uid=uid_of(obj),
            owner=[owner["kind"], owner["name"], owner["uid"]] if owner else [],
            note=note | dict(request.note) | (self._about_pod(obj, fact) if kind_id(obj) == "Pod" else {}),
            parent=0,
        )
        if request.command:
            entry["note"] |= {"command": request.command, "command_id": request.cause}
        elif parent := parent_of(self.api, self.entries, entry, obj, request.cause):
            entry["parent"] = parent["revision"]
        earlier = self.entries.last(entry["uid"], fact)
        if fact == "refused" and earlier and earlier["parent"] == entry["parent"]:
            return
        self.entries.add(entry)
        self.memory.setdefault("room", 2 * NEWEST_KEPT)
        self.memory.setdefault("entries", []).append(entry)

    def _about_pod(self, pod: Json, fact: Fact) -> Json:
        owner = controller_of(pod) or {"kind": "", "name": ""}
        node = target_node(pod) if owner["kind"] == "DaemonSet" else pod["spec"].get("nodeName")
        note = {"node": node} if node else {}
        if fact in ("adopted", "released") and owner["kind"] in WORKLOADS:
            selector = dig(self.api.find(owner["kind"], namespace_of(pod), owner["name"]), "spec", "selector")
            note["selector"] = format_selector(selector) if selector else ""
        return note
