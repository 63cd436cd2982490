"""kubectl create deployment"""

import re

from playground.machinery.dice import Dice
from playground.machinery.objects import Json, name_of
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create.generator import GENERATOR_FLAGS, new_object, submit
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag


def run(call: KubectlCall) -> None:
    call.require_flags("image")
    deployment = new_object(call, "Deployment")
    labels = deployment["metadata"]["labels"] = {"app": name_of(deployment)}
    deployment["spec"] = {
        "replicas": call.flags["replicas"],
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": {"containers": _containers(call)}},
    }
    submit(call, deployment, failure="failed to create deployment")


def _containers(call: KubectlCall) -> list[Json]:
    images, command = call.flags["image"], call.args[1:]
    if len(images) > 1 and command:
        raise KubectlError("cannot specify multiple --image options and command")
    dice = Dice(call.context.client.now_ms)
    containers = [{"name": _container_name(image, dice), "image": image, "command": command} for image in images]
    if containers and call.flags["port"] >= 0:
        containers[0]["ports"] = [{"containerPort": call.flags["port"]}]
    return containers


def _container_name(image: str, dice: Dice) -> str:
    last = image.rpartition("/")[2]
    name = last.partition(":" if ":" in last else "@")[0]
    allowed = re.sub("[_.]", "-", name)
    return name if allowed == name else f"{allowed}-{dice.suffix()}"


COMMAND = KubectlCommand(
    "deployment",
    "Create a Deployment that runs an image",
    run,
    usage="NAME --image=image -- [COMMAND] [args...]",
    description="The Deployment and its pods get the label app=NAME. Each container is named after its image.",
    examples=[
        ("Run three copies of nginx", "kubectl create deployment web --image=nginx:1.27 --replicas=3"),
        ("Give the container a command", "kubectl create deployment idle --image=busybox -- sleep 3600"),
        (
            "Write the manifest to a file",
            "kubectl create deployment web --image=nginx --dry-run=client -o yaml > web.yaml",
        ),
    ],
    flags=[
        *GENERATOR_FLAGS,
        Flag("image", "The image to run; several give a pod with several containers.", "slice"),
        Flag("port", "The port on which the first container listens.", "int32", default=-1),
        Flag("replicas", "How many pods to run.", "int32", "r", default=1),
    ],
    aliases=["deploy"],
)
