"""kubectl set image"""

from playground.machinery.core.pod_spec import all_containers
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.set import pod_spec
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.selecting.selection import Target, select, split_changes


def run(call: KubectlCall) -> None:
    args, pairs = split_changes(call.args, "image")
    if bad := [pair for pair in pairs if "=" not in pair]:
        raise KubectlError(f"invalid image format: {', '.join(bad)}")
    images = {name: image for name, _, image in (pair.partition("=") for pair in pairs)}
    if call.flags["all"] and call.flags["selector"]:
        pod_spec.check_flags(call)
    targets = select(call, args).require()
    pod_spec.check_flags(call)
    if not images:
        raise KubectlError("at least one image update is required")
    if len(images) > 1 and "*" in images:
        raise KubectlError(
            "all containers are already specified by *, but saw more than one container_name=container_image pairs"
        )

    def change(_: Target, spec: Json) -> list[Exception]:
        errors: list[Exception] = []
        for name, image in images.items():
            chosen = [container for container in all_containers(spec) if name in ("*", container["name"])]
            for container in chosen:
                container["image"] = image
            if not chosen:
                errors.append(KubectlError(f"error: unable to find container named {quote(name)}"))
        return errors

    pod_spec.change_all(call, targets, change, "image updated", "failed to patch image update to pod template:")


COMMAND = KubectlCommand(
    "image",
    "Change the images of containers",
    run,
    usage="(-f FILENAME | TYPE NAME) CONTAINER_NAME_1=CONTAINER_IMAGE_1 ... CONTAINER_NAME_N=CONTAINER_IMAGE_N",
    description="The name before = is the container's, not the object's or the old image's.",
    examples=[
        ("Give the container nginx a newer image", "kubectl set image deployment/web nginx=nginx:1.28"),
        ("Change every container", "kubectl set image daemonset/agent '*=busybox:1.37'"),
        ("Print a changed manifest", "kubectl set image -f web.yaml nginx=nginx:1.28 --local -o yaml"),
    ],
    flags=[*pod_spec.FLAGS, shared_flags.RECORD, shared_flags.SELECTOR],
    completes="objects",
    types=pod_spec.TYPES,
)
