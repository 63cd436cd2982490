"""What the kubelet, containerd and runc check between the pull of an image and the start of its command."""

import hashlib
import re
from typing import NoReturn

from playground.cluster.apiserver.reader import Reader
from playground.cluster.node.images.contents import accounts_of, files_of
from playground.cluster.node.runtime import environment, host_paths, mount_sources, volumes
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.refusals import Refusal, full_name
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.cluster.node.runtime.security import setting
from playground.host.processes.state import StartError
from playground.host.tree import FOLDER, clean
from playground.machinery.objects import Json, dig, uid_of

_SECCOMP_PROFILES = "/var/lib/kubelet/seccomp"


def configure(pods: RunningPods, pod: Json, spec: Json) -> dict[str, str]:
    """The variables that the spec declares. Raises `Refusal`."""
    image = pods.library.entry_on(pod["spec"]["nodeName"], spec["image"])
    user = image["user"].partition(":")[0]
    try:
        env = environment.declared(pods.api, pod, spec)
        _check_sub_paths(spec, env)
        _check_user(pod, spec, user)
        if volumes.stored_volumes(pod) and (state := pods.state_of(pod)):
            mount_sources.provide(pods.state.disks, pod, spec, state, env)
    except environment.ConfigError as error:
        raise Refusal("CreateContainerConfigError", str(error)) from None
    if "tree" in image and setting(pod, spec, "runAsUser") is None and accounts_of(image).uid_of(user or "0") is None:
        raise Refusal("CreateContainerError", "failed to create containerd container: no users found")
    if problem := _missing_profile(pods, pod, spec):
        raise Refusal("CreateContainerError", problem)
    return env


def sandbox_failure(api: Reader, pod: Json) -> str:
    """The nodes' containerd has one runtime, runc."""
    name = pod["spec"].get("runtimeClassName")
    if not name or (handler := dig(api.find("RuntimeClass", "", name), "handler")) == "runc":
        return ""
    why = f'rpc error: code = Unknown desc = failed to get sandbox runtime: no runtime for "{handler}" is configured'
    return "Failed to create pod sandbox: " + (why if handler else f'runtimeclass.node.k8s.io "{name}" not found')


def check_mounts(container: Container) -> None:
    """A file cannot be mounted on a folder, nor a folder on a file. Raises `StartError`."""
    if not volumes.stored_volumes(container.pod):
        return
    projected = [it.path for it in container.volume_mounts if it.disk.startswith(volumes.PROJECTED) and not it.sub_path]
    for index, declared in enumerate(container.spec.get("volumeMounts", ())):
        path = clean(declared["mountPath"])
        # Inside a projected volume, the kubelet makes a folder for every other mount.
        is_nested = any(path.startswith(f"{outer}/") for outer in projected)
        covered = FOLDER if is_nested else files_of(container.image).get(path)
        if covered and covered.file_type != "symlink":
            shown = next(mount for mount in container.mounts if mount.path == path).entry(path) or FOLDER
            if shown.file_type != covered.file_type:
                source = _source(container, declared, index)
                _refuse(source, path, f"mount {source}:{path} (via /proc/self/fd/6), flags: 0x5001: not a directory")
    if "/etc" in projected:
        identity = hashlib.sha256(str(container.seed(0)).encode()).hexdigest()
        root = f"/run/containerd/io.containerd.runtime.v2.task/k8s.io/{identity}/rootfs"
        source = f"/var/lib/kubelet/pods/{uid_of(container.pod)}/etc-hosts"
        _refuse(source, "/etc/hosts", f"open {root}/etc/hosts: read-only file system")


def _refuse(source: str, path: str, why: str) -> NoReturn:
    raise StartError(f'error during container init: error mounting "{source}" to rootfs at "{path}": {why}')


def _source(container: Container, mount: Json, index: int) -> str:
    """Where on the node a mount comes from."""
    folder, name = f"/var/lib/kubelet/pods/{uid_of(container.pod)}", mount["name"]
    if "subPath" in mount or "subPathExpr" in mount:
        return f"{folder}/volume-subpaths/{name}/{container.spec['name']}/{index}"
    volume = next(volume for volume in container.pod["spec"]["volumes"] if volume["name"] == name)
    plugins = {"configMap": "configmap", "emptyDir": "empty-dir", "downwardAPI": "downward-api"}
    plugin = next(plugins.get(key, key) for key in volume if key != "name")
    return str(dig(volume, "hostPath", "path", default=f"{folder}/volumes/kubernetes.io~{plugin}/{name}"))


def _check_sub_paths(spec: Json, env: dict[str, str]) -> None:
    for mount in spec.get("volumeMounts", ()):
        if not (expression := mount.get("subPathExpr")):
            continue
        if missing := sorted({name for name in re.findall(r"\$\(([^()]*)\)", expression) if not env.get(name)}):
            raise environment.ConfigError(f"missing value for {', '.join(missing)}")
        if (path := environment.expand(expression, env)).startswith("/"):
            raise environment.ConfigError(f"error SubPath `{path}` must not be an absolute path")
        if ".." in path.split("/"):
            raise environment.ConfigError(f"unable to provision SubPath `{path}`: must not contain '..'")


def _check_user(pod: Json, spec: Json, image_user: str) -> None:
    if not setting(pod, spec, "runAsNonRoot"):
        return
    chosen = setting(pod, spec, "runAsUser")
    if chosen == 0:
        problem = "container's runAsUser breaks non-root policy"
    elif chosen is None and image_user in ("", "0"):
        problem = "container has runAsNonRoot and image will run as root"
    elif chosen is None and not image_user.isdecimal():
        problem = (
            f"container has runAsNonRoot and image has non-numeric user ({image_user}), cannot verify user is non-root"
        )
    else:
        return
    raise environment.ConfigError(f'{problem} (pod: "{full_name(pod)}", container: {spec["name"]})')


def _missing_profile(pods: RunningPods, pod: Json, spec: Json) -> str:
    def local(field: str) -> str | None:
        profile = dig(spec, "securityContext", field) or dig(pod, "spec", "securityContext", field)
        name: str | None = dig(profile, "localhostProfile")
        return name

    if name := local("appArmorProfile"):
        why = f"failed to generate apparmor spec opts: apparmor profile not found {name}"
        return f"failed to get container spec opts: {why}"
    if name := local("seccompProfile"):
        path = _SECCOMP_PROFILES + clean(name)
        if not host_paths.type_at(pods.state.disks, pod, path):
            why = f'cannot load seccomp profile "{path}": open {path}: no such file or directory'
            return f"failed to create containerd container: {why}"
    return ""
