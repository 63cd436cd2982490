"""Pulling a container's image, by its pull policy and with a back-off after a failure."""

import zlib

from playground.cluster.node.images.catalogue import InvalidImageName
from playground.cluster.node.runtime.refusals import RecordEvent, Refusal
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.cluster.node.runtime.state import BackOff
from playground.limits import MIB
from playground.machinery.objects import Json, namespace_of, uid_of


def pull(pods: RunningPods, pod: Json, spec: Json, back_off: BackOff, record: RecordEvent) -> None:
    """Raises `Refusal`."""
    _miss_secrets(pods, pod)
    try:
        _pull(pods, pod, spec, back_off, record)
    except Refusal as refusal:
        record("Warning", "Failed", f"Error: {refusal.reason}")
        raise


def _miss_secrets(pods: RunningPods, pod: Json) -> None:
    names = (secret.get("name") for secret in pod["spec"].get("imagePullSecrets", ()))
    if missing := ", ".join(name for name in names if name and not pods.api.find("Secret", namespace_of(pod), name)):
        message = (
            f"Unable to retrieve some image pull secrets ({missing}); attempting to pull the image may not succeed."
        )
        reason, host = "FailedToRetrieveImagePullSecret", pod["spec"]["nodeName"]
        pods.api.record_event(pod, "Warning", reason, message, "kubelet", host=host)


def _pull(pods: RunningPods, pod: Json, spec: Json, back_off: BackOff, record: RecordEvent) -> None:
    image, policy = spec["image"], spec["imagePullPolicy"]
    try:
        entry = pods.catalogue.entry(image)
    except InvalidImageName as error:
        record("Warning", "InspectFailed", str(error))
        raise Refusal("InvalidImageName", str(error)) from None
    pulled, node = pods.state.pulled, pod["spec"]["nodeName"]
    is_present = entry["reference"] in pulled.get(node, ())
    if is_present and policy != "Always":
        record("Normal", "Pulled", f'Container image "{image}" already present on machine')
        return
    if policy == "Never":
        message = f'Container image "{image}" is not present with pull policy of Never'
        record("Warning", "ErrImageNeverPull", message)
        raise Refusal("ErrImageNeverPull", message)
    failure = entry.get("pull_error")
    if failure and pods.now_ms < back_off.again_ms:
        record("Normal", "BackOff", message := f'Back-off pulling image "{image}"')
        raise Refusal("ImagePullBackOff", f"{message}: ErrImagePull: {failure}", back_off.again_ms)
    record("Normal", "Pulling", f'Pulling image "{image}"')
    if failure:
        record("Warning", "Failed", f'Failed to pull image "{image}": {failure}')
        back_off.lengthen(pods.now_ms)
        raise Refusal("ErrImagePull", failure)
    if not is_present:
        pulled[node] = [*pulled.get(node, ()), entry["reference"]]
    # No two pulls take the same time, so their events are not folded into one.
    took_ms = (300 if is_present else 600) + zlib.crc32(f"{uid_of(pod)}{spec['name']}{pods.now_ms}".encode()) % 300
    took = f"in {took_ms}ms ({took_ms}ms including waiting). Image size: {entry['size_mb'] * MIB} bytes."
    record("Normal", "Pulled", f'Successfully pulled image "{image}" {took}')
