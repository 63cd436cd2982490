"""A namespace's labels say which Pod Security Standard its pods must, or should, meet."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from playground.cluster.admission.pod_security_checks import LEVELS, Violation, violations
from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.machinery.core.pod_spec import pod_template_of, with_ephemeral
from playground.machinery.errors import Invalid
from playground.machinery.field import Errors, invalid
from playground.machinery.objects import Json, labels_of, name_of, namespace_of

_PREFIX = "pod-security.kubernetes.io/"
_MODES = ("enforce", "audit", "warn")
_KINDS = ("Namespace", "Pod", "CronJob", "DaemonSet", "Deployment", "Job", "ReplicaSet", "StatefulSet")


class Policy(NamedTuple):
    level: str
    version: str

    def __str__(self) -> str:
        return f'"{self.level}:{self.version}"'


class PodSecurity(AdmissionPlugin):
    on_create = _KINDS
    on_update = _KINDS

    def validate(self, api: Reader, write: Attributes) -> None:
        warnings = list(_check(api, write))
        if write.warn:
            write.warn(warnings)


def _check(api: Reader, write: Attributes) -> Iterator[str]:
    """Raises for a refusal, and yields the warnings."""
    obj, old = write.obj, write.old
    if api.options.pod_security and obj["kind"] != "Namespace" and _is_exempt(api, write):
        return
    if obj["kind"] == "Namespace":
        if errors := list(_validate_labels(obj)):
            raise Invalid.of("Namespace", "", name_of(obj), errors)
        if old:
            yield from _existing_pod_warnings(
                _with_defaults(api, obj), _with_defaults(api, old), api.list("Pod", name_of(obj))
            )
    elif obj["kind"] == "Pod" and (old is None or _images(obj) != _images(old)):
        namespace = _with_defaults(api, api.get("Namespace", "", namespace_of(obj)))
        if why := _refusal(namespace, obj["spec"]):
            raise write.forbidden(why)
        yield from _spec_warnings(namespace, obj["spec"])
    elif spec := pod_template_of(obj).get("spec"):
        yield from _spec_warnings(_with_defaults(api, api.get("Namespace", "", namespace_of(obj))), spec)


def _is_exempt(api: Reader, write: Attributes) -> bool:
    exemptions, obj, user = api.options.pod_security["exemptions"], write.obj, write.request.user
    spec = obj["spec"] if obj["kind"] == "Pod" else pod_template_of(obj).get("spec", {})
    return (
        namespace_of(obj) in exemptions["namespaces"]
        or spec.get("runtimeClassName") in exemptions["runtimeClasses"]
        or (user is not None and user.name in exemptions["usernames"])
    )


def _with_defaults(api: Reader, namespace: Json) -> Json:
    """The plugin's configuration stands in for the labels that a namespace lacks."""
    if not (configured := api.options.pod_security):
        return namespace
    labels = {_PREFIX + key: value for key, value in configured["defaults"].items()} | dict(labels_of(namespace))
    return namespace | {"metadata": namespace["metadata"] | {"labels": labels}}


def _validate_labels(namespace: Json) -> Errors:
    labels = labels_of(namespace)
    for key in (_PREFIX + mode for mode in _MODES):
        if (level := labels.get(key, "privileged")) not in LEVELS:
            yield invalid(f"metadata.labels[{key}]", level, f"must be one of {', '.join(LEVELS)}")
        if not re.fullmatch(r"latest|v1\.(0|[1-9][0-9]*)", version := labels.get(f"{key}-version", "latest")):
            yield invalid(f"metadata.labels[{key}-version]", version, 'must be "latest" or "v1.x"')


def _refusal(namespace: Json, spec: Json) -> str:
    """Why a pod may not run in the namespace; empty if it may."""
    policy = _policy(namespace, "enforce")
    found = violations(policy.level, spec)
    return f"violates PodSecurity {policy}: {_describe(found)}" if found else ""


def _spec_warnings(namespace: Json, spec: Json) -> Iterator[str]:
    policy = _policy(namespace, "warn" if f"{_PREFIX}warn" in labels_of(namespace) else "enforce")
    if found := violations(policy.level, spec):
        yield f"would violate PodSecurity {policy}: {_describe(found)}"


def _existing_pod_warnings(namespace: Json, old: Json, pods: Iterable[Json]) -> Iterator[str]:
    policy, before = _policy(namespace, "enforce"), _policy(old, "enforce")
    if policy.version == before.version and LEVELS.index(policy.level) <= LEVELS.index(before.level):
        return
    names = defaultdict(list)
    for pod in pods:
        if found := violations(policy.level, pod["spec"]):
            names[", ".join(violation.reason for violation in found)].append(name_of(pod))
    if names:
        yield f'existing pods in namespace "{name_of(namespace)}" violate the new PodSecurity enforce level {policy}'
    yield from sorted(f"{min(group)}{_others(len(group) - 1)}: {reasons}" for reasons, group in names.items())


def _policy(namespace: Json, mode: str) -> Policy:
    labels = labels_of(namespace)
    return Policy(labels.get(_PREFIX + mode, "privileged"), labels.get(f"{_PREFIX}{mode}-version", "latest"))


def _describe(found: list[Violation]) -> str:
    return ", ".join(f"{violation.reason} ({violation.detail})" for violation in found)


def _others(count: int) -> str:
    return f" (and {count} other pod{'s' if count > 1 else ''})" if count else ""


def _images(pod: Json) -> list[str]:
    return [container["image"] for container in with_ephemeral(pod["spec"])]
