"""Validation of a pod's volumes."""

from collections.abc import Callable

from playground.cluster.kinds.podspec.claims import validate_claim_spec
from playground.cluster.kinds.podspec.env import VOLUME_FIELDS, validate_field_ref, validate_resource_ref
from playground.machinery import field
from playground.machinery.field import Errors, FieldError, each_invalid, forbidden, invalid, items, required
from playground.machinery.names import dns_label_errors, dns_subdomain_errors
from playground.machinery.objects import Json, dig
from playground.machinery.quantity import parse_quantity

# In the order in which the server looks at them, with the fields that each must have.
_SOURCES = {
    "emptyDir": (),
    "hostPath": ("path",),
    "gitRepo": ("repository",),
    "gcePersistentDisk": ("pdName",),
    "awsElasticBlockStore": ("volumeID",),
    "secret": ("secretName",),
    "nfs": ("server", "path"),
    "iscsi": ("targetPortal", "iqn"),
    "glusterfs": ("endpoints", "path"),
    "flocker": (),
    "persistentVolumeClaim": ("claimName",),
    "rbd": ("monitors", "image"),
    "cinder": ("volumeID",),
    "cephfs": ("monitors",),
    "quobyte": ("registry", "volume"),
    "downwardAPI": (),
    "fc": (),
    "flexVolume": ("driver",),
    "configMap": ("name",),
    "azureFile": ("secretName", "shareName"),
    "vsphereVolume": ("volumePath",),
    "photonPersistentDisk": ("pdID",),
    "portworxVolume": ("volumeID",),
    "azureDisk": ("diskName", "diskURI"),
    "storageos": ("volumeName",),
    "projected": (),
    "scaleIO": ("gateway", "system", "volumeName"),
    "csi": ("driver",),
    "ephemeral": ("volumeClaimTemplate",),
}
_HOST_PATH_TYPES = ("", "BlockDevice", "CharDevice", "Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket")
_ONE_TYPE = "may not specify more than 1 volume type"


def validate_volumes(spec: Json, path: str) -> tuple[list[FieldError], dict[str, Json]]:
    """The errors, and the sound volumes by name: only those can be mounted."""
    all_errors, sound = [], {}
    for volume, at in items(spec, "volumes", path):
        name = volume["name"]
        errors = list(validate_source(volume, at))
        errors += each_invalid(f"{at}.name", name, dns_label_errors(name)) if name else [required(f"{at}.name")]
        if name in sound:
            errors.append(field.duplicate(f"{at}.name", name))
        if not errors:
            sound[name] = volume
        all_errors += errors
    return all_errors, sound


def validate_descending_path(text: str, path: str) -> Errors:
    if text.startswith("/"):
        yield invalid(path, text, "must be a relative path")
    yield from validate_no_backsteps(text, path)


def validate_no_backsteps(text: str, path: str) -> Errors:
    if ".." in text.split("/"):
        yield invalid(path, text, "must not contain '..'")


def validate_source(volume: Json, path: str) -> Errors:
    kinds = [kind for kind in _SOURCES if kind in volume]
    if not kinds:
        yield required(path, "must specify a volume type")
        return
    source, at = volume[kinds[0]], f"{path}.{kinds[0]}"
    yield from (required(f"{at}.{key}") for key in _SOURCES[kinds[0]] if not source.get(key))
    yield from _validate_mode(source, "defaultMode", at)
    if check := _CHECKS.get(kinds[0]):
        yield from check(source, at)
    yield from (forbidden(f"{path}.{kind}", _ONE_TYPE) for kind in kinds[1:])


def _validate_mode(holder: Json, key: str, path: str) -> Errors:
    if not 0 <= holder.get(key, 0) <= 0o777:
        yield invalid(f"{path}.{key}", holder[key], "must be a number between 0 and 0777 (octal), both inclusive")


def _validate_file_path(text: str, path: str) -> Errors:
    if not text:
        yield required(path)
    yield from validate_descending_path(text, path)
    if text.startswith("..") and not text.startswith("../"):
        yield invalid(path, text, "must not start with '..'")


def _validate_empty_dir(source: Json, path: str) -> Errors:
    if parse_quantity(source.get("sizeLimit", 0)) < 0:
        yield forbidden(f"{path}.sizeLimit", "SizeLimit field must be a valid resource quantity")


def _validate_host_path(source: Json, path: str) -> Errors:
    if source["path"]:
        yield from validate_no_backsteps(source["path"], f"{path}.path")
        yield from field.one_of(f"{path}.type", source["type"], _HOST_PATH_TYPES)


def _validate_nfs(source: Json, path: str) -> Errors:
    if not source["path"].startswith("/"):
        yield invalid(f"{path}.path", source["path"], "must be an absolute path")


def _validate_csi(source: Json, path: str) -> Errors:
    return each_invalid(f"{path}.driver", source["driver"], dns_subdomain_errors(source["driver"].lower()))


def _validate_keys(source: Json, path: str) -> Errors:
    for item, at in items(source, "items", path):
        if not item["key"]:
            yield required(f"{at}.key")
        yield from _validate_file_path(item["path"], f"{at}.path")
        yield from _validate_mode(item, "mode", at)


def _validate_downward_api(source: Json, path: str) -> Errors:
    for file in source.get("items", ()):
        yield from _validate_file_path(file["path"], f"{path}.path")
        if "fieldRef" in file:
            yield from validate_field_ref(file["fieldRef"], VOLUME_FIELDS, f"{path}.fieldRef")
            if "resourceFieldRef" in file:
                yield invalid(path, "resource", "fieldRef and resourceFieldRef can not be specified simultaneously")
        elif "resourceFieldRef" in file:
            yield from validate_resource_ref(file["resourceFieldRef"], f"{path}.resourceFieldRef", in_volume=True)
        else:
            yield required(path, "one of fieldRef and resourceFieldRef is required")
        yield from _validate_mode(file, "mode", path)


def _validate_projected(projected: Json, path: str) -> Errors:
    taken = set()
    for source, at in items(projected, "sources", path):
        for kind in ("secret", "configMap"):
            if kind in source:
                if "name" not in source[kind]:
                    yield required(f"{at}.{kind}.name")
                yield from _validate_keys(source[kind], f"{at}.{kind}")
                for item in source[kind].get("items", ()):
                    if item["path"] in taken:
                        yield invalid(path, source[kind].get("name", ""), "conflicting duplicate paths")
                    taken.add(item["path"])
        yield from _validate_downward_api(source.get("downwardAPI", {}), f"{at}.downwardAPI")
        if token := source.get("serviceAccountToken"):
            if (seconds := token["expirationSeconds"]) < 600:
                why = "may not specify a duration less than 10 minutes"
                yield invalid(f"{at}.serviceAccountToken.expirationSeconds", seconds, why)
            if not token["path"]:
                yield required(f"{path}.path")
        if len(source) > 1:
            yield forbidden(at, f"{_ONE_TYPE} per source")


def _validate_ephemeral(source: Json, path: str) -> Errors:
    if spec := dig(source, "volumeClaimTemplate", "spec"):
        yield from validate_claim_spec(spec, f"{path}.volumeClaimTemplate.spec")


_CHECKS: dict[str, Callable[[Json, str], Errors]] = {
    "emptyDir": _validate_empty_dir,
    "hostPath": _validate_host_path,
    "nfs": _validate_nfs,
    "csi": _validate_csi,
    "secret": _validate_keys,
    "configMap": _validate_keys,
    "downwardAPI": _validate_downward_api,
    "projected": _validate_projected,
    "ephemeral": _validate_ephemeral,
}
