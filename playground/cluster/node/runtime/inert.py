"""The runtime in which nothing runs: every image starts, except one whose name contains `nosuch`."""

import hashlib

from playground.cluster.node.runtime.interface import Containers, waiting_status
from playground.machinery.clock import format_timestamp
from playground.machinery.objects import Json, dig, owner_references, uid_of


class InertRuntime:
    def mount(self, pod: Json) -> bool:
        return True

    def has_news(self, pod: Json) -> bool:
        return False

    def stop(self, pod: Json) -> None:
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
