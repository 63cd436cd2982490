"""The defaults of a pod spec."""

import re
from collections.abc import Mapping
from fractions import Fraction

from playground.machinery.core.node_affinity import PREFERRED, REQUIRED
from playground.machinery.core.pod_spec import all_containers, is_sidecar
from playground.machinery.objects import Json, dig
from playground.machinery.quantity import format_quantity, milli, parse_quantity

PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
POD_AFFINITIES = ("podAffinity", "podAntiAffinity")

_PROBE_DEFAULTS = {"timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3}
_VOLUME_DEFAULTS: dict[str, Json] = {
    **{key: {"defaultMode": 0o644} for key in ("secret", "configMap", "downwardAPI", "projected")},
    "hostPath": {"type": ""},
    "iscsi": {"iscsiInterface": "default"},
    "rbd": {"pool": "rbd", "user": "admin", "keyring": "/etc/ceph/keyring"},
    "azureDisk": {"kind": "Shared", "fsType": "ext4", "cachingMode": "ReadWrite", "readOnly": False},
    "scaleIO": {"storageMode": "ThinProvisioned", "fsType": "xfs"},
}
_LATEST_IMAGE = re.compile(r"(?:[A-Za-z0-9.-]+(?::[0-9]+)?/)?[a-z0-9][a-z0-9._/-]*+(?::latest(?:@.+)?)?")


def set_pod_spec_defaults(spec: Json) -> None:
    spec.setdefault("dnsPolicy", "ClusterFirst")
    spec.setdefault("restartPolicy", "Always")
    spec.setdefault("schedulerName", "default-scheduler")
    spec.setdefault("securityContext", {})
    spec.setdefault("terminationGracePeriodSeconds", 30)
    if account := spec.get("serviceAccountName") or spec.get("serviceAccount"):
        spec["serviceAccountName"] = spec["serviceAccount"] = account
    for container in (*all_containers(spec), *spec.get("ephemeralContainers", ())):
        _set_container_defaults(container)
    for volume in spec.get("volumes", ()):
        _set_volume_defaults(volume)
    _drop_disabled_fields(spec)


def set_pod_defaults(spec: Json) -> None:
    """A pod gets more defaults than a template does."""
    set_pod_spec_defaults(spec)
    spec.setdefault("enableServiceLinks", True)
    if spec["terminationGracePeriodSeconds"] < 0:
        spec["terminationGracePeriodSeconds"] = 1
    for container in all_containers(spec):
        resources = container["resources"]
        if "limits" in resources:
            resources["requests"] = resources["limits"] | resources.get("requests", {})
        if spec.get("hostNetwork"):
            for port in container.get("ports", ()):
                port.setdefault("hostPort", port["containerPort"])
    if limits := dig(spec, "resources", "limits"):
        summed = {name: text for name in ("cpu", "memory") if (text := summed_requests(spec, name))}
        supported = {name: text for name, text in limits.items() if name.startswith(("cpu", "memory", "hugepages-"))}
        if requests := supported | summed | spec["resources"].get("requests", {}):
            spec["resources"]["requests"] = requests


def summed_requests(spec: Json, name: str) -> str | None:
    """What the containers ask for together, at the moment when that is most; None if none of them asks."""
    sidecars = peak = Fraction(0)
    texts = [dig(container, "resources", "requests", name) for container in all_containers(spec)]
    inits = spec.get("initContainers", ())
    for container, text in zip(inits, texts, strict=False):
        peak = max(peak, sidecars + parse_quantity(text or 0))
        sidecars += parse_quantity(text or 0) if is_sidecar(container) else 0
    total = max(peak, sidecars + sum(parse_quantity(text or 0) for text in texts[len(inits) :]))
    first = next(filter(None, texts), None)
    return first and format_quantity(total, first.endswith("i"))


def merge_label_keys(spec: Json, labels: Mapping[str, str]) -> None:
    """Add the pod's own values of `matchLabelKeys` and `mismatchLabelKeys` to the selectors beside them."""
    terms = list(spec.get("topologySpreadConstraints", ()))
    for key in POD_AFFINITIES:
        affinity = dig(spec, "affinity", key, default={})
        terms += [*affinity.get(REQUIRED, ()), *(each["podAffinityTerm"] for each in affinity.get(PREFERRED, ()))]
    for term in terms:
        for keys, operator in (("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")):
            for key in term.get(keys, ()):
                if key in labels and "labelSelector" in term:
                    requirement = {"key": key, "operator": operator, "values": [labels[key]]}
                    term["labelSelector"].setdefault("matchExpressions", []).append(requirement)


def _set_container_defaults(container: Json) -> None:
    latest = _LATEST_IMAGE.fullmatch(container.get("image", ""))
    container.setdefault("imagePullPolicy", "Always" if latest else "IfNotPresent")
    container.setdefault("terminationMessagePath", "/dev/termination-log")
    container.setdefault("terminationMessagePolicy", "File")
    for port in container.get("ports", ()):
        port.setdefault("protocol", "TCP")
    for variable in container.get("env", ()):
        _set_field_ref_default(variable.get("valueFrom", {}))
    for key in ("limits", "requests"):
        _round_to_milli(container["resources"].get(key, {}))
    for key in PROBES:
        if key in container:
            container[key] = _PROBE_DEFAULTS | container[key]
            _set_handler_defaults(container[key])
    for key in ("postStart", "preStop"):
        _set_handler_defaults(dig(container, "lifecycle", key, default={}))


def _round_to_milli(amounts: dict[str, str]) -> None:
    for name, text in amounts.items():
        if (rounded := Fraction(milli(text), 1000)) != parse_quantity(text):
            amounts[name] = format_quantity(rounded, binary=False)


def _set_handler_defaults(handler: Json) -> None:
    if "httpGet" in handler:
        handler["httpGet"] = {"path": "/", "scheme": "HTTP"} | handler["httpGet"]
    if "grpc" in handler:
        handler["grpc"]["service"] = handler["grpc"]["service"] or ""


def _set_field_ref_default(source: Json) -> None:
    if "fieldRef" in source:
        source["fieldRef"].setdefault("apiVersion", "v1")


def set_source_defaults(volume: Json) -> None:
    for key in volume:
        if key in _VOLUME_DEFAULTS:
            volume[key] = _VOLUME_DEFAULTS[key] | volume[key]


def _set_volume_defaults(volume: Json) -> None:
    if len(volume) == 1:
        volume["emptyDir"] = {}
    set_source_defaults(volume)
    if claim := dig(volume, "ephemeral", "volumeClaimTemplate"):
        claim["spec"].setdefault("volumeMode", "Filesystem")
    for source in (volume, *dig(volume, "projected", "sources", default=())):
        if "serviceAccountToken" in source:
            source["serviceAccountToken"].setdefault("expirationSeconds", 3600)
        for file in dig(source, "downwardAPI", "items", default=()):
            _set_field_ref_default(file)


def _drop_disabled_fields(spec: Json) -> None:
    """The fields of features that are off by default in 1.34."""
    spec.pop("hostnameOverride", None)
    if images := {volume["name"] for volume in spec.get("volumes", ()) if "image" in volume}:
        _drop_named(spec, "volumes", images)
        for container in all_containers(spec):
            _drop_named(container, "volumeMounts", images)
    for container in spec["containers"] or ():
        container.pop("restartPolicy", None)
    for volume in spec.get("volumes", ()):
        for source in dig(volume, "projected", "sources", default=()):
            source.pop("clusterTrustBundle", None)
            source.pop("podCertificate", None)
    for container in all_containers(spec):
        container.pop("restartPolicyRules", None)
        if container.get("restartPolicy") != "Always":
            container.pop("restartPolicy", None)
        container.get("lifecycle", {}).pop("stopSignal", None)
        for variable in container.get("env", ()):
            variable.get("valueFrom", {}).pop("fileKeyRef", None)


def _drop_named(parent: Json, key: str, names: set[str]) -> None:
    if kept := [item for item in parent.pop(key, ()) if item["name"] not in names]:
        parent[key] = kept
