"""Validation of a pod's containers, init containers and ephemeral containers."""

from collections.abc import Iterable, Mapping

from playground.cluster.kinds.networking.syntax import validate_protocol
from playground.cluster.kinds.podspec.defaults import PROBES
from playground.cluster.kinds.podspec.env import validate_env
from playground.cluster.kinds.podspec.mounts import validate_devices, validate_mounts
from playground.cluster.kinds.podspec.probes import validate_hooks_and_probes
from playground.cluster.kinds.podspec.resources import validate_claims, validate_resources
from playground.cluster.kinds.podspec.security import validate_container_security
from playground.machinery import field
from playground.machinery.core.pod_spec import is_sidecar
from playground.machinery.field import Errors, each_invalid, forbidden, items, required
from playground.machinery.names import dns_label_errors, port_errors, port_name_errors
from playground.machinery.objects import Json


def validate_containers(spec: Json, volumes: Mapping[str, Json], path: str) -> Errors:
    if not spec["containers"]:
        yield required(f"{path}.containers")
    grace_seconds = spec["terminationGracePeriodSeconds"]
    names: set[str] = set()
    for container, at in items(spec, "containers", path):
        yield from _validate_common(container, spec, volumes, at)
        yield from _validate_unique(container["name"], names, f"{at}.name")
        yield from validate_hooks_and_probes(container, grace_seconds, at)
    yield from _validate_host_ports(items(spec, "containers", path))
    for container, at in items(spec, "initContainers", path):
        yield from _validate_common(container, spec, volumes, at)
        if container["name"]:
            yield from _validate_unique(container["name"], names, f"{at}.name")
        yield from _validate_host_ports([(container, f"{path}.initContainers[0]")])
        if is_sidecar(container):
            yield from validate_hooks_and_probes(container, grace_seconds, at)
            continue
        for key in ("lifecycle", *PROBES):
            if key in container:
                yield forbidden(f"{at}.{key}", "may not be set for init containers without restartPolicy=Always")
    targets = set(names)
    for container, at in items(spec, "ephemeralContainers", path):
        yield from _validate_common(container, spec, volumes, at)
        yield from _validate_unique(container["name"], names, f"{at}.name")
        yield from _validate_ephemeral(container, targets, at)


def _validate_ephemeral(container: Json, targets: set[str], path: str) -> Errors:
    if (target := container.get("targetContainerName")) and target not in targets:
        yield field.not_found(f"{path}.targetContainerName", target)
    for key in ("ports", "resources", "resizePolicy", "restartPolicy", *PROBES, "lifecycle"):
        if container.get(key):
            yield forbidden(f"{path}.{key}", "cannot be set for an Ephemeral Container")
    for mount, at in items(container, "volumeMounts", path):
        for key in ("subPath", "subPathExpr"):
            if mount.get(key):
                yield forbidden(f"{at}.{key}", "cannot be set for an Ephemeral Container")


def _validate_common(container: Json, spec: Json, volumes: Mapping[str, Json], path: str) -> Errors:
    if name := container["name"]:
        yield from each_invalid(f"{path}.name", name, dns_label_errors(name))
    else:
        yield required(f"{path}.name")
    if "image" not in container:
        yield required(f"{path}.image")
    yield from field.one_of(
        f"{path}.terminationMessagePolicy", container["terminationMessagePolicy"], ("File", "FallbackToLogsOnError")
    )
    yield from _validate_ports(container, path)
    yield from validate_env(container, path)
    yield from validate_mounts(container, volumes, path)
    yield from validate_devices(container, volumes, path)
    yield from field.one_of(
        f"{path}.imagePullPolicy", container["imagePullPolicy"], ("Always", "IfNotPresent", "Never")
    )
    yield from validate_resources(container["resources"], f"{path}.resources")
    yield from validate_claims(container["resources"], spec, f"{path}.resources")
    yield from _validate_resize_policy(container, spec["restartPolicy"], f"{path}.resizePolicy")
    if "securityContext" in container:
        yield from validate_container_security(container["securityContext"], spec, f"{path}.securityContext")


def _validate_unique(value: str, seen: set[str], path: str) -> Errors:
    if value in seen:
        yield field.duplicate(path, value)
    seen.add(value)


def _validate_ports(container: Json, path: str) -> Errors:
    names: set[str] = set()
    for port, at in items(container, "ports", path):
        if name := port.get("name"):
            errors = list(each_invalid(f"{at}.name", name, port_name_errors(name)))
            yield from errors or _validate_unique(name, names, f"{at}.name")
        if not port["containerPort"]:
            yield required(f"{at}.containerPort")
        for key in ("containerPort", "hostPort"):
            if number := port.get(key):
                yield from each_invalid(f"{at}.{key}", number, port_errors(number))
        yield from validate_protocol(port, at)


def _validate_host_ports(containers: Iterable[tuple[Json, str]]) -> Errors:
    taken: set[str] = set()
    for container, path in containers:
        for port, at in items(container, "ports", path):
            if port.get("hostPort"):
                claim = f"{port['protocol']}/{port.get('hostIP', '')}/{port['hostPort']}"
                yield from _validate_unique(claim, taken, f"{at}.hostPort")


def _validate_resize_policy(container: Json, pod_restart_policy: str, path: str) -> Errors:
    seen: set[str] = set()
    for index, policy in enumerate(container.get("resizePolicy", ())):
        yield from _validate_unique(policy["resourceName"], seen, f"{path}[{index}]")
        for key, options in (
            ("resourceName", ("cpu", "memory")),
            ("restartPolicy", ("NotRequired", "RestartContainer")),
        ):
            yield from field.one_of(path, policy[key], options) if policy[key] else [required(path)]
        if pod_restart_policy == "Never" and policy["restartPolicy"] != "NotRequired":
            yield field.invalid(path, policy["restartPolicy"], "must be 'NotRequired' when `restartPolicy` is 'Never'")
