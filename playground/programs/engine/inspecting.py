"""`inspect`."""

import json
from functools import partial

from playground.cluster.client.engines import PATH, EngineContainer, Image, digest_of, registry
from playground.machinery.clock import format_timestamp
from playground.machinery.objects import Json
from playground.programs.engine import printing
from playground.programs.engine.call import EngineCall, EngineCommand, EngineError
from playground.programs.engine.transfers import layers_of
from playground.programs.kubectl.flags import Flag

_NEVER = "0001-01-01T00:00:00Z"


def config_of(image: Image) -> Json:
    return {
        "User": image.user,
        "ExposedPorts": {port: {} for port in image.ports} or None,
        "Env": _listed({"PATH": PATH} | image.env),
        "Entrypoint": image.entrypoint or None,
        "Cmd": image.command or None,
        "WorkingDir": image.working_dir,
        "Labels": image.labels or None,
        "StopSignal": f"SIG{image.stop_signal}",
    }


def _listed(env: dict[str, str]) -> list[str]:
    return [f"{name}={value}" for name, value in env.items()]


def _of_image(call: EngineCall, image_id: str) -> Json:
    image, names = call.images[image_id], call.images.names_of(image_id)
    pushed = [*call.images.library.store(registry.REGISTRY).tags.items()]
    remote = (name for name in names if (name, image_id) in pushed or (name == image.base and not image.steps))
    return {
        "Id": f"{call.either('sha256:', '')}{image_id}",
        "RepoTags": [call.shown(name) for name in names if "@" not in name],
        "RepoDigests": sorted({f"{call.shown(call.reference(name).name)}@{digest_of(image_id)}" for name in remote}),
        "Created": format_timestamp(image.created_ms),
        "Config": config_of(image),
        "Architecture": "amd64",
        "Os": "linux",
        "Size": call.images.describe(image)["size_bytes"],
        "RootFS": {"Type": "layers", "Layers": [f"sha256:{layer}" for layer in layers_of(image)]},
    } | call.either({}, {"Labels": image.labels or None, "User": image.user})


def state_of(call: EngineCall, container: EngineContainer) -> str:
    status = call.engine.containers.status(container)
    return "running" if status.is_running else "created" if status.started_ms is None else "exited"


def _of_container(call: EngineCall, container: EngineContainer) -> Json:
    image, status, pod = call.images[container.image_id], call.engine.containers.status(container), container.pod
    spec, entrypoint = pod["spec"]["containers"][0], image.entrypoint
    entrypoint = entrypoint if container.argv[: len(entrypoint)] == entrypoint else []
    bindings: Json = {}
    for address, port, inside in container.ports:
        bindings.setdefault(f"{inside}/tcp", []).append({"HostIp": address or "0.0.0.0", "HostPort": str(port)})
    config = config_of(image) | {
        "Hostname": pod["spec"]["hostname"],
        "Image": container.image,
        "User": str(spec["securityContext"].get("runAsUser", image.user)),
        "Env": _listed({"PATH": PATH} | image.env | {it["name"]: it["value"] for it in spec["env"]}),
        "Entrypoint": entrypoint or None,
        "Cmd": container.argv[len(entrypoint) :] or None,
        "WorkingDir": spec["workingDir"] or image.working_dir,
    }
    own = {"IPAddress": pod["status"]["podIP"] if status.is_running else ""}
    return {
        "Id": container.id,
        "Created": format_timestamp(container.created_ms),
        "Path": container.argv[0],
        "Args": container.argv[1:],
        "State": {
            "Status": state_of(call, container),
            "Running": status.is_running,
            "ExitCode": status.exit_code,
            "StartedAt": _NEVER if status.started_ms is None else format_timestamp(status.started_ms),
            "FinishedAt": _NEVER if status.ended_ms is None else format_timestamp(status.ended_ms),
        },
        "Image": f"{call.either('sha256:', '')}{container.image_id}",
        "Name": f"{call.either('/', '')}{container.name}",
        "HostConfig": {"PortBindings": bindings, "ReadonlyRootfs": spec["securityContext"]["readOnlyRootFilesystem"]},
        "Mounts": [
            {"Type": "bind", "Source": it["hostPath"]["path"], "Destination": at["mountPath"], "RW": not at["readOnly"]}
            for it, at in zip(pod["spec"]["volumes"], spec["volumeMounts"], strict=True)
        ],
        "Config": config,
        "NetworkSettings": {
            **own,
            "Ports": dict.fromkeys(image.ports) | bindings if status.is_running else {},
            "Networks": {call.either("bridge", "podman"): own},
        },
    }


def _inspect(call: EngineCall, kind: str = "") -> int:
    kind, found = kind or call.flags["type"], []

    def look_up(text: str) -> None:
        if kind != "image" and (container := call.find_container(text)):
            found.append(_of_container(call, container))
        elif kind != "container" and (image_id := call.find_image(text)):
            found.append(_of_image(call, image_id))
        else:
            raise EngineError(f"Error: No such {kind or 'object'}: {text}", f'no such {kind or "object"}: "{text}"')

    status = call.for_each(call.args, look_up)
    if call.flags["format"] in ("", "json"):
        call.out(f"{json.dumps(found, indent=call.either(4, 5), ensure_ascii=False)}\n")
    else:
        call.out("".join(f"{printing.render(call, call.flags['format'], it | {'ID': it['Id']})}\n" for it in found))
    return status


def command_for(kind: str) -> EngineCommand:
    flags = [Flag("format", printing.FORMAT.help, short="f"), Flag("type", "Only an image, or only a container.")]
    summary = "Show the details of containers or images"
    return EngineCommand(summary, "NAME...", partial(_inspect, kind=kind), flags, 1, None, "object")
