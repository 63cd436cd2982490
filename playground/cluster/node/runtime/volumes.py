"""Volumes. Each stands for a folder on a disk, and disks are kept apart from the pods that use them."""

import hashlib
import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from playground.cluster.apiserver.reader import Reader
from playground.cluster.auth.tokens import pod_token
from playground.cluster.node.runtime.disks import LASTING
from playground.cluster.node.runtime.environment import ConfigError, data_of, expand, field_value, resource_value
from playground.cluster.node.runtime.state import ContainerRun, VolumePlace
from playground.host.tree import FOLDER, Entry, Tree, clean, file_entry, with_folders
from playground.machinery.core.pod_spec import with_ephemeral
from playground.machinery.core.storage import PROVISIONED_BY, claim_name, volume_behind
from playground.machinery.core.well_known import TOKEN_VOLUME_PREFIX
from playground.machinery.errors import aggregate
from playground.machinery.objects import Json, annotations_of, dig, namespace_of, uid_of

PROJECTED = "projected:"
"""Begins the name of a read-only disk, which is named after its content, so that replicas share one."""
_PROJECTIONS = ("configMap", "secret", "downwardAPI", "projected")
_IN_MEMORY = {"": Entry("directory", 0o1777)}
"""The folder of a volume that is a tmpfs."""
_KINDS = {"configMap": "ConfigMap", "secret": "Secret"}


class VolumeMount(NamedTuple):
    path: str
    disk: str
    """Empty for the service account's volume, which nearly every pod has and which is not stored."""
    sub_path: str
    read_only: bool


def stored_volumes(pod: Json) -> list[Json]:
    return [volume for volume in pod["spec"].get("volumes", ()) if not volume["name"].startswith(TOKEN_VOLUME_PREFIX)]


def is_projection(volume: Json) -> bool:
    return any(field in volume for field in _PROJECTIONS)


def sources_of(volume: Json) -> Iterator[tuple[str, str]]:
    """The kinds and names of the objects that the volume shows."""
    for source in dig(volume, "projected", "sources", default=[volume]):
        for field, kind in _KINDS.items():
            if field in source:
                yield kind, source[field].get("name") or source[field].get("secretName", "")


def set_up(api: Reader, pod: Json, volume: Json) -> tuple[str, str, Tree]:
    """The volume's disk, its folder there, and the files of a new disk. Raises `ConfigError`."""
    if is_projection(volume):
        files = _project(api, pod, volume)
        return PROJECTED + hashlib.sha256(repr(files).encode()).hexdigest()[:20], "", files
    source = volume
    if claim_name(pod, volume) and (bound := volume_behind(api.store, pod, volume)):
        source = bound["spec"]
        if PROVISIONED_BY in annotations_of(bound) or not {"hostPath", "local"} & source.keys():
            return LASTING + uid_of(bound), "", {}
    if on_node := source.get("hostPath") or source.get("local"):
        return LASTING + pod["spec"]["nodeName"], clean(on_node["path"]), {}
    return f"{uid_of(pod)}/{volume['name']}", "", {}


def mounts_of(pod: Json, container: Json, volumes: dict[str, VolumePlace], run: ContainerRun) -> list[VolumeMount]:
    """A mount with a `subPath` keeps the disk that it started with, and so sees no update."""
    read_only = {each["name"] for each in stored_volumes(pod) if dig(each, "persistentVolumeClaim", "readOnly")}
    mounts = []
    for mount in container.get("volumeMounts", ()):
        name, sub_path = mount["name"], sub_path_of(mount, run.env)
        disk, folder = (run.pinned if sub_path else volumes).get(name, ("", ""))
        locked = mount.get("readOnly", False) or name in read_only or not disk or disk.startswith(PROJECTED)
        if path := clean(mount["mountPath"]):
            mounts.append(VolumeMount(path, disk, folder + sub_path, locked))
    return sorted(mounts)


def sub_path_of(mount: Json, env: dict[str, str]) -> str:
    """It begins with a slash, unless it is empty."""
    written = mount.get("subPath") or expand(mount.get("subPathExpr", ""), env)
    return written and clean(written)


def stray_folders(files: Tree, pod: Json, names: set[str]) -> Tree:
    """A `subPath` that names no key of these projected volumes is made as a folder beside the keys."""
    mounts = (it for container in with_ephemeral(pod["spec"]) for it in container.get("volumeMounts", ()))
    paths = {clean(it["subPath"]) for it in mounts if it["name"] in names and "subPath" in it}
    wanted = with_folders(dict.fromkeys(paths, FOLDER))
    return {path: Entry("directory", 0o777) for path in wanted if path and f"/{path.split('/')[1]}" not in files}


def token_files(api: Reader, pod: Json) -> Tree:
    authority = dig(api.find("ConfigMap", namespace_of(pod), "kube-root-ca.crt"), "data", "ca.crt", default="")
    contents = {
        "/ca.crt": authority.encode(),
        "/namespace": namespace_of(pod).encode(),
        "/token": pod_token(api, pod).encode(),
    }
    return _IN_MEMORY | {path: file_entry(content) for path, content in contents.items()}


def with_fresh_tokens(files: Tree, api: Reader, pod: Json, names: set[str]) -> Tree:
    """The files of these projected volumes. A token is renewed when it is read, so that no timer is needed."""
    sources = (dig(it, "projected", "sources", default=()) for it in pod["spec"]["volumes"] if it["name"] in names)
    tokens = {clean(it["path"]): it for each in sources for source in each if (it := source.get("serviceAccountToken"))}
    return {
        path: it._replace(content=_token(api, pod, tokens[path])) if path in tokens else it
        for path, it in files.items()
    }


def _token(api: Reader, pod: Json, source: Json) -> bytes:
    return pod_token(api, pod, source.get("audience", ""), source["expirationSeconds"]).encode()


def behind_links(files: Tree, pod: Json, disk: str) -> Tree:
    """A projected disk as the kubelet lays it out, so that an update is one new link: `key -> ..data/key`."""
    moment = re.sub(r"\D", "_", pod["status"]["startTime"].removesuffix("Z"))
    version = f"..{moment}.{zlib.crc32(f'{uid_of(pod)}{disk}'.encode())}"
    links = {path: f"..data{path}" for path in files if path.count("/") == 1} | {"/..data": version}
    tree = {f"/{version}{path}": entry for path, entry in files.items()} | {f"/{version}": FOLDER}
    tree |= {path: Entry("symlink", 0o777, target.encode()) for path, target in links.items()}
    return dict(sorted((tree | {path: entry for path, entry in files.items() if not path}).items()))


def _project(api: Reader, pod: Json, volume: Json) -> Tree:
    mode = next(volume[field] for field in _PROJECTIONS if field in volume).get("defaultMode", 0o644)
    files, errors = {}, []
    for source in dig(volume, "projected", "sources", default=[volume] * ("projected" not in volume)):
        try:
            for item, content in _items(api, pod, source):
                files[clean(item["path"])] = file_entry(content, item.get("mode", mode))
        except ConfigError as error:
            errors.append(str(error))
    if errors:
        raise ConfigError(aggregate(errors))
    return with_folders(files if "configMap" in volume else _IN_MEMORY | files)


def _items(api: Reader, pod: Json, source: Json) -> Iterator[tuple[Json, bytes]]:
    if "serviceAccountToken" in source:
        yield source["serviceAccountToken"], _token(api, pod, source["serviceAccountToken"])
    for item in dig(source, "downwardAPI", "items", default=()):
        path = dig(item, "fieldRef", "fieldPath")
        text = field_value(pod, path) if path else resource_value(pod, {}, item["resourceFieldRef"])
        yield item, text.encode()
    for field, kind in _KINDS.items():
        if field not in source:
            continue
        data = data_of(api, pod, kind, source[field]) or {}
        for item in source[field].get("items") or [{"key": key, "path": key} for key in data]:
            if item["key"] in data:
                yield item, data[item["key"]]
            elif not source[field].get("optional"):
                words = (
                    "references non-existent secret" if kind == "Secret" else "configmap references non-existent config"
                )
                raise ConfigError(f"{words} key: {item['key']}")
