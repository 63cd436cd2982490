"""Pulling a container's image, by its pull policy and with a back-off after a failure."""

import zlib

from playground.cluster.node.images import registry
from playground.cluster.node.images.catalogue import InvalidImageName, parse_reference
from playground.cluster.node.runtime.refusals import RecordEvent, Refusal
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.cluster.node.runtime.state import BackOff
from playground.limits import MIB
from playground.machinery.core.secrets import contents_of
from playground.machinery.objects import Json, namespace_of, uid_of

_LOGIN_KEYS = {"kubernetes.io/dockerconfigjson": ".dockerconfigjson", "kubernetes.io/dockercfg": ".dockercfg"}
_DENIED = "pull access denied, repository does not exist or may require authorization: "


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
    image_id = pods.library.pushed(parse_reference(image)) if registry.is_in_registry(image) else ""
    failure = _failure(pods, pod, entry, is_pushed=bool(image_id))
    if failure and pods.now_ms < back_off.again_ms:
        record("Normal", "BackOff", message := f'Back-off pulling image "{image}"')
        raise Refusal("ImagePullBackOff", f"{message}: ErrImagePull: {failure}", back_off.again_ms)
    record("Normal", "Pulling", f'Pulling image "{image}"')
    if failure:
        record("Warning", "Failed", f'Failed to pull image "{image}": {failure}')
        back_off.lengthen(pods.now_ms)
        raise Refusal("ErrImagePull", failure)
    if image_id:
        pods.library.note_pull(node, entry["reference"], image_id)
    size = pods.library.entry(image, image_id).get("size_bytes", entry["size_mb"] * MIB)
    if not is_present:
        pulled[node] = [*pulled.get(node, ()), entry["reference"]]
    # No two pulls take the same time, so their events are not folded into one.
    took_ms = (300 if is_present else 600) + zlib.crc32(f"{uid_of(pod)}{spec['name']}{pods.now_ms}".encode()) % 300
    took = f"in {took_ms}ms ({took_ms}ms including waiting). Image size: {size} bytes."
    record("Normal", "Pulled", f'Successfully pulled image "{image}" {took}')


def _failure(pods: RunningPods, pod: Json, entry: Json, *, is_pushed: bool) -> str | None:
    reference: str = entry["reference"]
    if registry.is_private(reference) and "right" not in (logins := _logins(pods, pod)):
        name, tag, digest = parse_reference(reference)
        url = f"https://{name.replace('/', '/v2/', 1)}/manifests/{digest or tag}"
        why = f"unexpected status from HEAD request to {url}: 401 Unauthorized"
        why = why if "wrong" in logins else f"{_DENIED}authorization failed: no basic auth credentials"
    elif "is_plain" in entry and "pull_error" not in entry and pods.library.is_only_local(reference):
        host = reference.partition("/")[0]
        why = f"failed to do request: {registry.dial_error(host)}"
        why = f"{_DENIED}server message: insufficient_scope: authorization failed" if host == "docker.io" else why
    else:
        return None if is_pushed else entry.get("pull_error")
    return f'failed to pull and unpack image "{reference}": failed to resolve reference "{reference}": {why}'


def _logins(pods: RunningPods, pod: Json) -> list[registry.Login]:
    """Those of the pod's pull secrets. A Secret of another type does not count."""
    names = (it.get("name", "") for it in pod["spec"].get("imagePullSecrets", ()))
    secrets = filter(None, (pods.api.find("Secret", namespace_of(pod), name) for name in names))
    return [registry.login_in(contents_of(it).get(_LOGIN_KEYS.get(it["type"], ""), b"")) for it in secrets]
