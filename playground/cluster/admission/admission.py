"""The default admission plugins. A plugin may change the object that it is given."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from playground.cluster.admission import limit_ranger, pod_security, quota, storage_admission
from playground.cluster.kinds.service_account import unlisted_secrets
from playground.machinery.core.pod_spec import all_containers, pod_template_of
from playground.machinery.core.taints import NOT_READY, UNREACHABLE
from playground.machinery.core.well_known import MIRROR_ANNOTATION
from playground.machinery.discovery import resource_of
from playground.machinery.errors import Forbidden, Invalid
from playground.machinery.objects import Json, annotations_of, dig, is_terminating, name_of, namespace_of

if TYPE_CHECKING:
    from playground.cluster.apiserver.reader import Reader

TOKEN_PATH = "/var/run/secrets/kubernetes.io/serviceaccount"
TOKEN_VOLUME_PREFIX = "kube-api-access-"
DEFAULT_TOLERATION_SECONDS = 300
_AUTOMOUNT = "automountServiceAccountToken"
IMMORTAL_NAMESPACES = ("default", "kube-public", "kube-system")


def admit_create(api: "Reader", obj: Json) -> None:
    _namespace_lifecycle(api, obj)
    storage_admission.admit_create(api.store, obj)
    if obj["kind"] == "Pod":
        for limit_range in api.list("LimitRange", namespace_of(obj)):
            limit_ranger.set_defaults(obj, limit_range)
        _service_account(api, obj)
        _priority(api, obj)
        _default_toleration_seconds(obj["spec"])
        if runtime_class := obj["spec"].get("runtimeClassName"):
            raise _forbidden(obj, f'pod rejected: RuntimeClass "{runtime_class}" not found')
        if "overhead" in obj["spec"]:
            raise _forbidden(obj, "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead")
    elif obj["kind"] == "Node":
        _taint_until_ready(obj["spec"])


def admit_update(obj: Json, old: Json) -> None:
    if obj["kind"] == "Pod":
        for computed in ("priority", "preemptionPolicy"):
            if computed in old["spec"]:
                obj["spec"].setdefault(computed, old["spec"][computed])
        _default_toleration_seconds(obj["spec"])


def admit_delete(obj: Json) -> None:
    if obj["kind"] == "Namespace" and name_of(obj) in IMMORTAL_NAMESPACES:
        raise _forbidden(obj, "this namespace may not be deleted")
    if obj["kind"] == "PriorityClass" and name_of(obj).startswith("system-"):
        raise _forbidden(obj, "this is a system priority class and cannot be deleted")


def check_valid_object(api: "Reader", obj: Json, old: Json | None) -> list[str]:
    """The validating phase, which sees an object only once its own validation has passed. Returns warnings."""
    storage_admission.check_resize(api.store, obj, old)
    if obj["kind"] == "PriorityClass" and obj.get("globalDefault"):
        default = _default_priority_class(api)
        if default and name_of(default) != name_of(obj):
            why = f"PriorityClass {name_of(default)} is already marked as default. Only one default can exist"
            raise _forbidden(obj, why)
    if obj["kind"] == "Pod" and old is None:
        account = api.find("ServiceAccount", namespace_of(obj), obj["spec"].get("serviceAccountName", ""))
        if why := next(unlisted_secrets(account or {}, obj["spec"]), ""):
            raise _forbidden(obj, why)
    if obj["kind"] == "PersistentVolumeClaim" or (obj["kind"] == "Pod" and old is None):
        for limit_range in () if is_terminating(obj) else api.list("LimitRange", namespace_of(obj)):
            if why := limit_ranger.refusal(obj, limit_range):
                raise _forbidden(obj, why)
    warnings = list(_pod_security(api, obj, old))
    if why := quota.refusal(api, obj, old):
        raise _forbidden(obj, why)
    return warnings


def _forbidden(obj: Json, why: str) -> Forbidden:
    name = obj["metadata"].get("name") or obj["metadata"].get("generateName") or "Unknown"
    return Forbidden.of(resource_of(obj["kind"]), name, why)


def _namespace_lifecycle(api: "Reader", obj: Json) -> None:
    namespace = namespace_of(obj)
    if namespace and is_terminating(api.get("Namespace", "", namespace)):
        raise _forbidden(obj, f"unable to create new content in namespace {namespace} because it is being terminated")


def _pod_security(api: "Reader", obj: Json, old: Json | None) -> Iterator[str]:
    if obj["kind"] == "Namespace":
        if errors := list(pod_security.validate_labels(obj)):
            raise Invalid.of("Namespace", "", name_of(obj), errors)
        if old:
            yield from pod_security.existing_pod_warnings(obj, old, api.list("Pod", name_of(obj)))
    elif obj["kind"] == "Pod" and (old is None or _images(obj) != _images(old)):
        namespace = api.get("Namespace", "", namespace_of(obj))
        if why := pod_security.refusal(namespace, obj["spec"]):
            raise _forbidden(obj, why)
        yield from pod_security.spec_warnings(namespace, obj["spec"])
    elif spec := pod_template_of(obj).get("spec"):
        yield from pod_security.spec_warnings(api.get("Namespace", "", namespace_of(obj)), spec)


def _images(pod: Json) -> list[str]:
    return [container["image"] for container in all_containers(pod["spec"])]


def _service_account(api: "Reader", pod: Json) -> None:
    if MIRROR_ANNOTATION in annotations_of(pod):
        return
    spec, namespace = pod["spec"], namespace_of(pod)
    account_name = spec["serviceAccount"] = spec.setdefault("serviceAccountName", "default")
    account = api.find("ServiceAccount", namespace, account_name) or {}
    # A missing default account is about to be made; the real server waits for that.
    if not account and account_name != "default":
        why = f'error looking up service account {namespace}/{account_name}: serviceaccount "{account_name}" not found'
        raise _forbidden(pod, why)
    if "imagePullSecrets" in account:
        spec.setdefault("imagePullSecrets", account["imagePullSecrets"])
    containers = [
        container
        for container in all_containers(spec)
        if all(mount["mountPath"] != TOKEN_PATH for mount in container.get("volumeMounts", ()))
    ]
    if not containers or not spec.get(_AUTOMOUNT, account.get(_AUTOMOUNT, True)):
        return
    volumes = spec.setdefault("volumes", [])
    name = next((volume["name"] for volume in volumes if volume["name"].startswith(TOKEN_VOLUME_PREFIX)), "")
    if not name:
        name = TOKEN_VOLUME_PREFIX + api.dice.suffix()
        volumes.append(_token_volume(name))
    for container in containers:
        container.setdefault("volumeMounts", []).append({"mountPath": TOKEN_PATH, "name": name, "readOnly": True})


def _token_volume(name: str) -> Json:
    namespace_file = {"fieldRef": {"apiVersion": "v1", "fieldPath": "metadata.namespace"}, "path": "namespace"}
    sources = [
        {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
        {"configMap": {"items": [{"key": "ca.crt", "path": "ca.crt"}], "name": "kube-root-ca.crt"}},
        {"downwardAPI": {"items": [namespace_file]}},
    ]
    return {"name": name, "projected": {"defaultMode": 0o644, "sources": sources}}


def _priority(api: "Reader", pod: Json) -> None:
    spec = pod["spec"]
    if name := spec.get("priorityClassName"):
        if (priority_class := api.find("PriorityClass", "", name)) is None:
            raise _forbidden(pod, f"no PriorityClass with name {name} was found")
    elif priority_class := _default_priority_class(api):
        spec["priorityClassName"] = name_of(priority_class)
    policy = dig(priority_class, "preemptionPolicy", default="PreemptLowerPriority")
    for key, computed, what in (
        ("priority", dig(priority_class, "value", default=0), "integer value of priority"),
        ("preemptionPolicy", policy, "string value of PreemptionPolicy"),
    ):
        if spec.setdefault(key, computed) != computed:
            raise _forbidden(
                pod,
                f"the {what} ({spec[key]}) must not be provided in pod spec; "
                f"priority admission controller computed {computed} from the given PriorityClass name",
            )


def _default_priority_class(api: "Reader") -> Json | None:
    return next((each for each in api.store.of_kind("PriorityClass").values() if each.get("globalDefault")), None)


def _default_toleration_seconds(spec: Json) -> None:
    tolerations = spec.setdefault("tolerations", [])
    for key in (NOT_READY, UNREACHABLE):
        if not any(t.get("key", key) == key and t.get("effect", "NoExecute") == "NoExecute" for t in tolerations):
            tolerations.append(
                {"effect": "NoExecute", "key": key, "operator": "Exists"}
                | {"tolerationSeconds": DEFAULT_TOLERATION_SECONDS}
            )


def _taint_until_ready(spec: Json) -> None:
    taints = spec.setdefault("taints", [])
    if not any((taint["key"], taint["effect"]) == (NOT_READY, "NoSchedule") for taint in taints):
        taints.append({"effect": "NoSchedule", "key": NOT_READY})
