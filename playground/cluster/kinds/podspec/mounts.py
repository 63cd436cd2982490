"""Validation of the places where a container sees its volumes."""

from collections.abc import Mapping

from playground.cluster.kinds.podspec.volumes import validate_descending_path
from playground.machinery import field
from playground.machinery.field import Errors, forbidden, invalid, items, required
from playground.machinery.objects import Json, dig


def validate_mounts(container: Json, volumes: Mapping[str, Json], path: str) -> Errors:
    taken = set()
    # The real server gives no index for these fields.
    unindexed = f"{path}.volumeMounts"
    for mount, at in items(container, "volumeMounts", path):
        if not mount["name"]:
            yield required(f"{at}.name")
        if mount["name"] not in volumes:
            yield field.not_found(f"{at}.name", mount["name"])
        if not mount["mountPath"]:
            yield required(f"{at}.mountPath")
        if mount["mountPath"] in taken:
            yield invalid(f"{at}.mountPath", mount["mountPath"], "must be unique")
        taken.add(mount["mountPath"])
        yield from validate_descending_path(mount.get("subPath", ""), f"{unindexed}.subPath")
        if "subPath" in mount and "subPathExpr" in mount:
            yield invalid(f"{at}.subPathExpr", mount["subPathExpr"], "subPathExpr and subPath are mutually exclusive")
        yield from validate_descending_path(mount.get("subPathExpr", ""), f"{at}.subPathExpr")
        yield from _validate_propagation(mount, container, unindexed)


def validate_devices(container: Json, volumes: Mapping[str, Json], path: str) -> Errors:
    for device, at in items(container, "volumeDevices", path):
        name = device["name"]
        if name not in volumes:
            yield field.not_found(f"{at}.name", name)
        elif volumes[name].keys().isdisjoint(("persistentVolumeClaim", "ephemeral")):
            why = "can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode"
            yield invalid(f"{at}.name", name, why)
        if not device["devicePath"]:
            yield required(f"{at}.devicePath")


def _validate_propagation(mount: Json, container: Json, path: str) -> Errors:
    propagation, at = mount.get("mountPropagation"), f"{path}.mountPropagation"
    yield from field.one_of(at, propagation, ("Bidirectional", "HostToContainer", "None"))
    if propagation == "Bidirectional" and not dig(container, "securityContext", "privileged"):
        yield forbidden(at, "Bidirectional mount propagation is available only to privileged containers")
    recursive, at = mount.get("recursiveReadOnly"), f"{path}.recursiveReadOnly"
    yield from field.one_of(at, recursive, ("Disabled", "Enabled", "IfPossible"))
    if recursive in ("Enabled", "IfPossible"):
        if not mount.get("readOnly"):
            yield forbidden(at, "may only be specified when readOnly is true")
        if propagation not in (None, "None"):
            yield forbidden(at, "may only be specified when mountPropagation is None or not specified")
