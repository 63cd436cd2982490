"""The runtime in which nothing runs: every image starts, except one whose name contains `nosuch`."""

import hashlib

from playground.cluster.node.runtime.interface import Containers, not_yet_created, waiting_status
from playground.machinery.clock import format_timestamp
from playground.machinery.objects import Json, dig, owner_references, uid_of


class InertRuntime:
    runs_containers = False

    def accept(self, pod: Json) -> Containers:
        waiting, spec = not_yet_created(pod), pod["spec"]
        init, main = (
            [waiting_status(it, waiting) for it in spec.get(key, ())] for key in ("initContainers", "containers")
        )
        return Containers(init, main, initialized=0)

    def prepare(self, pod: Json, now_ms: int) -> None:
        pass

    def has_news(self, pod: Json) -> bool:
        return False

    def refresh_volumes(self, pod: Json) -> None:
        pass

    def fail(self, pod: Json, reason: str, message: str) -> None:
        raise NotImplementedError("no pod is rejected or preempted here")

    def stop(self, pod: Json, now_ms: int) -> None:
        pass

    def remove(self, key: str) -> None:
        pass

    def sync(self, pod: Json, now_ms: int) -> Containers:
        now, spec = format_timestamp(now_ms), pod["spec"]
        finishes = any(owner["kind"] == "Job" for owner in owner_references(pod))
        started: dict[str, Json] = {
            status["name"]: status
            for field in ("initContainerStatuses", "containerStatuses")
            for status in dig(pod, "status", field, default=())
            if "containerID" in status
        }

        def status(container: Json, *, finishes: bool) -> Json:
            earlier = started.get(container["name"])
            if earlier and earlier["image"] == container["image"]:
                return earlier
            return _start(pod, container, now, finishes=finishes)

        return Containers(
            init=[status(init, finishes=True) | {"ready": True} for init in spec.get("initContainers", ())],
            main=[status(container, finishes=finishes) for container in spec["containers"]],
        )


def _start(pod: Json, container: Json, now: str, *, finishes: bool) -> Json:
    image = container["image"]
    status = waiting_status(container, {"reason": "ImagePullBackOff", "message": f'Back-off pulling image "{image}"'})
    if "nosuch" in image:
        return status
    identity = f"containerd://{_digest(uid_of(pod) + container['name'])}"
    status |= {"containerID": identity, "imageID": f"sha256:{_digest(image)}"}
    if finishes:
        ended = {"exitCode": 0, "reason": "Completed", "startedAt": now, "finishedAt": now, "containerID": identity}
        return status | {"state": {"terminated": ended}}
    return status | {"ready": True, "started": True, "state": {"running": {"startedAt": now}}}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
