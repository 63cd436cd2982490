"""The three ways to debug: a container added to a pod, a changed copy of a pod, and a pod on a node.

Each returns the pod, and the name of the container to attach to.
"""

from playground.machinery.core.pod_spec import containers_of
from playground.machinery.dice import Dice
from playground.machinery.objects import Json, clone, dig, name_of, namespace_of
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.commands.debug import profiles
from playground.programs.kubectl.commands.debug.options import Options
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.selecting.resource_types import schema_for
from playground.programs.kubectl.writing.local_patch import patch_locally
from playground.programs.kubectl.writing.patch_maker import two_way_patch
from playground.programs.kubectl.writing.typed import as_typed

_NON_ROOT = (
    "Non-root user is configured for the entire target Pod, and some capabilities granted by debug profile may not "
    'work. Please consider using "--custom" with a custom profile that specifies "securityContext.runAsUser: 0".'
)


def add_container(call: KubectlCall, options: Options, pod: Json) -> tuple[Json, str]:
    container = {"name": _container_name(call, pod), "targetContainerName": call.flags["target"]}
    _fill(call, options, container)
    profiles.secure(call.flags["profile"], container)
    container = _customized(call, options, container)
    _warn_of_user(call, pod, container)
    added = [*pod["spec"].get("ephemeralContainers", ()), container]
    before, after = (
        as_typed(call.discovery, it) for it in (pod, pod | {"spec": pod["spec"] | {"ephemeralContainers": added}})
    )
    patch = two_way_patch(schema_for(call.discovery, pod), before, after)
    pod = call.client.patch(
        "Pod", namespace_of(pod), name_of(pod), patch, "strategic", subresource="ephemeralcontainers"
    )
    return pod, container["name"]


def copy_pod(call: KubectlCall, options: Options, pod: Json) -> tuple[Json, str]:
    flags, spec = call.flags, clone(pod["spec"])
    metadata = {key: pod["metadata"].get(key) for key in ("labels", "annotations")} | {"name": flags["copy-to"]}
    copy = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}
    spec.pop("ephemeralContainers", None)
    if flags.given("share-processes"):
        spec["shareProcessNamespace"] = flags["share-processes"]
    if not flags["same-node"]:
        spec.pop("nodeName", None)
    for each in spec["containers"]:
        each["image"] = options.images.get(each["name"]) or options.images.get("*") or each["image"]
    container = containers_of(copy).get(flags["container"])
    if not container and flags["image"]:
        spec["containers"].append(container := {"name": _container_name(call, copy)})
    if container:
        _fill(call, options, container)
        profiles.secure(flags["profile"], container)
        container |= _customized(call, options, container)
        _strip(call, copy)
        _warn_of_user(call, copy, container)
    elif not options.images:
        raise KubectlError("you must specify image when creating new container")
    created = call.client.create("Pod", namespace_of(pod), as_typed(call.discovery, copy), validation="Warn")
    if flags["replace"]:
        call.client.delete("Pod", namespace_of(pod), name_of(pod), grace_seconds=0)
    return created, container["name"] if container else ""


def run_on_node(call: KubectlCall, options: Options, node: Json) -> tuple[Json, str]:
    container = {"name": call.flags["container"] or "debugger"}
    name = f"node-debugger-{name_of(node)}-{_dice(call).suffix()}"
    if not call.flags["quiet"]:
        call.out(f"Creating debugging pod {name} with container {container['name']} on node {name_of(node)}.\n")
    spec = {"nodeName": name_of(node), "restartPolicy": "Never", "tolerations": [{"operator": "Exists"}]}
    _fill(call, options, container)
    profiles.open_node(call.flags["profile"], spec, container)
    spec["containers"] = [_customized(call, options, container)]
    metadata = {"name": name, "labels": {"app.kubernetes.io/managed-by": "kubectl-debug"}}
    pod = as_typed(call.discovery, {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
    return call.client.create("Pod", call.namespace, pod, validation="Warn"), container["name"]


def _dice(call: KubectlCall) -> Dice:
    """As good as random, yet the same whenever the command is replayed."""
    return Dice(call.client.now_ms, int(call.client.resource_version))


def _container_name(call: KubectlCall, pod: Json) -> str:
    if chosen := call.flags["container"]:
        return str(chosen)
    dice = _dice(call)
    while (name := f"debugger-{dice.suffix()}") in containers_of(pod):
        pass
    if not call.flags["quiet"]:
        call.out(f"Defaulting debug container name to {name}.\n")
    return name


def _fill(call: KubectlCall, options: Options, container: Json) -> None:
    flags = call.flags
    given = {"env": options.env, "image": flags["image"], "imagePullPolicy": flags["image-pull-policy"]}
    container |= {key: value for key, value in given.items() if value} | {"stdin": flags["stdin"], "tty": flags["tty"]}
    container.setdefault("terminationMessagePolicy", "File")
    if options.words:
        container |= {"args": options.words} if flags["arguments-only"] else {"command": options.words, "args": []}


def _strip(call: KubectlCall, copy: Json) -> None:
    """Take from a copy what would get in the way: its owner's labels, and probes that would restart it."""
    flags, spec = call.flags, copy["spec"]
    if flags["profile"] == "legacy":
        del copy["metadata"]["labels"]
        return
    for key in ("labels", "annotations"):
        if not flags[f"keep-{key}"]:
            del copy["metadata"][key]
    for container in spec["containers"]:
        for kind in ("liveness", "readiness", "startup"):
            if not flags[f"keep-{kind}"]:
                container.pop(f"{kind}Probe", None)
    if not flags["keep-init-containers"]:
        spec.pop("initContainers", None)
    spec.setdefault("shareProcessNamespace", True)


def _customized(call: KubectlCall, options: Options, container: Json) -> Json:
    if not options.custom:
        return container
    pod = as_typed(call.discovery, {"apiVersion": "v1", "kind": "Pod", "spec": {"ephemeralContainers": [container]}})
    patch = {"spec": {"ephemeralContainers": [options.custom | {"name": container["name"]}]}}
    customized: Json = patch_locally(call, pod, patch, "strategic")["spec"]["ephemeralContainers"][0]
    return customized


def _warn_of_user(call: KubectlCall, pod: Json, container: Json) -> None:
    own = container.get("securityContext", {})
    has_powers = own.get("privileged") or dig(own, "capabilities", "add")
    if has_powers and own.get("runAsUser") != 0 and dig(pod, "spec", "securityContext", "runAsUser"):
        call.warn(_NON_ROOT)
