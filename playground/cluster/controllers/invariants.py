"""Watches that something holds at every write. It is no part of Kubernetes, and never writes to the cluster."""

import json
import re
from collections.abc import Iterable
from typing import Any

from playground.cluster.apiserver.store import Change, Store
from playground.cluster.control_loop.controller import Controller
from playground.machinery.objects import (
    Json,
    controller_of,
    has_condition,
    is_terminating,
    labels_of,
    name_of,
    namespace_of,
)
from playground.machinery.selectors import matches


class InvariantWatcher(Controller):
    """Its memory holds the watches by name, so they are saved, copied and undone with the cluster.

    A rule picks by `kind`, `namespace`, `name` and `selector`. From `least` to `most` of those objects must have the
    `labels`, the `fields` and the readiness that it gives. It counts from the first moment at which it `has_held`.
    If it lists `origins`, only pods that share one of them count.
    """

    name = "invariant-watcher"
    is_in_controller_manager = False
    watches = ("*",)

    def watch(self, name: str, rule: Json) -> None:
        if name not in self.memory:
            self.memory[name] = {"rule": rule, "has_held": holds(rule, self.api.store), "command": ""}
            self.revision += 1

    def forget(self, prefixes: tuple[str, ...]) -> None:
        for name in [name for name in self.memory if name.startswith(prefixes)]:
            del self.memory[name]
            self.revision += 1

    def keys(self, change: Change) -> Iterable[str]:
        store = self.api.store
        for watch in self.memory.values():
            if "breach" in watch:
                continue
            watch["command"] = change.request.command or watch["command"]
            if change.kind != watch["rule"]["kind"]:
                continue
            if holds(watch["rule"], store):
                watch["has_held"] = True
            elif watch["has_held"]:
                is_gone = change.new is None or is_terminating(change.new)
                watch["breach"] = {"time_ms": store.clock.now_ms, "object": change.obj, "is_gone": is_gone}
        return ()

    def reconcile(self, key: str) -> None:
        """It queues no work."""


def holds(rule: Json, store: Store) -> bool:
    count = sum(counts(rule, obj) for obj in store.of_kind(rule["kind"]).values())
    return bool(rule["least"] <= count and (rule["most"] is None or count <= rule["most"]))


def counts(rule: Json, obj: Json) -> bool:
    return (
        namespace_of(obj) in ("", rule["namespace"])
        and rule["name"] in (None, name_of(obj))
        and not is_terminating(obj)
        and matches(rule["selector"], labels_of(obj))
        and matches(rule["labels"], labels_of(obj))
        and rule["ready"] in (None, has_condition(obj, "Ready"))
        and all(_text_at(obj, path) in texts for path, texts in rule["fields"])
        and ("origins" not in rule or any(origin in rule["origins"] for origin in origins_of(obj)))
    )


def origins_of(pod: Json) -> list[str]:
    """What makes it more than a pod with the right labels: its workload, or the program that it runs."""
    container = pod["spec"]["containers"][0]
    image = re.split("[:@]", container.get("image", "").rpartition("/")[2])[0]
    origins = [" ".join([image, *[*container.get("command", ()), *container.get("args", ())][:1]])]
    if owner := controller_of(pod):
        revision = labels_of(pod).get("pod-template-hash")
        origins.append(f"{owner['kind']}/{owner['name'].removesuffix(f'-{revision}')}")
    return origins


def _text_at(value: Any, path: list[str | int]) -> str:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return ""
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), sort_keys=True)
