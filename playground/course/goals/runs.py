"""What a container runs, mounts and prints, whatever it and its volumes are called."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from posixpath import normpath
from typing import Annotated, ClassVar

from pydantic import Field

from playground.cluster.cluster import Cluster
from playground.cluster.node.images.catalogue import InvalidImageName, parse_reference
from playground.course.goals.base import NO_PODS, WORKLOADS, GoalType, Kinds, pods_of
from playground.course.goals.verdict import Verdict, unmet
from playground.course.values import Filled, Model, Strings, shaped
from playground.machinery.objects import Json, dig, is_terminating, kind_id, uid_of
from playground.messages import N_

OTHER_IMAGE = N_("%(object)s has the image `%(image)s`")
OTHER_COMMAND = N_("%(object)s runs `%(command)s`")
NO_COMMAND = N_("%(object)s has no command of its own")
NOT_MOUNTED = N_("%(object)s lacks a mount that the task asks for")
OTHER_VOLUME = N_("%(object)s mounts `%(source)s` at `%(path)s`")
NOT_PRINTED = N_("the log of %(object)s lacks what the task asks for")

ANY_TAG = ":*"
_SHELL = re.compile(r"^(/usr)?(/bin/)?(ba|a|da)?sh -c ")
_SOURCE_NAMES = {"persistentVolumeClaim": "claimName", "configMap": "name", "secret": "secretName", "hostPath": "path"}
Source = Annotated[str, shaped(r"\w+(=\S+)?", "Write it like emptyDir, or persistentVolumeClaim=data.")]


class WantedProgram(Model):
    image: Filled | None = Field(default=None, description="Its image, by any of its names. nginx:* is any tag.")
    command: Filled | None = Field(default=None, description="Its command and arguments, with or without sh -c.")
    mounts: dict[Filled, Source] = Field(default={}, description="Paths and volumes: {/data: persistentVolumeClaim=db}")
    prints: Strings = Field(default=[], description="Texts that the log of one of the pods must hold.")


class Runs(GoalType):
    kinds: ClassVar[Kinds] = ("Pod", *WORKLOADS, "Job", "CronJob")
    rank = 2

    runs: WantedProgram | None = Field(
        default=None, description="For a Pod or a workload: one container of it and of each pod: {image: nginx:1.27}"
    )

    def check_object(self, obj: Json, cluster: Cluster) -> Iterator[Verdict]:
        program = self.runs
        assert program
        for each in (obj, *(pods_of(obj, cluster) if kind_id(obj) in WORKLOADS else ())):
            spec = pod_spec_of(each)
            # Report the container with the fewest findings, which is probably the one that the learner meant.
            yield from min((list(_findings(program, each, spec, it)) for it in containers_of(spec)), key=len)
        if program.prints:
            logs = logs_of(obj, cluster)
            if not any(all(text in log for text in program.prints) for log in logs):
                yield unmet(NOT_PRINTED if logs else NO_PODS, obj)


def pod_spec_of(obj: Json) -> Json:
    spec: Json = dig(obj, "spec", "jobTemplate", "spec") or obj["spec"]
    return dig(spec, "template", "spec") or spec


def containers_of(pod_spec: Json) -> list[Json]:
    return [*pod_spec["containers"], *pod_spec.get("initContainers", ())]


def command_of(container: Json) -> str:
    return _SHELL.sub("", " ".join([*container.get("command", ()), *container.get("args", ())])).strip()


def mounts_of(pod_spec: Json, container: Json) -> dict[str, str]:
    """The source of each path, as a goal writes it."""
    sources = {}
    for volume in pod_spec.get("volumes", ()):
        for kind in volume.keys() - {"name"}:
            sources[volume["name"]] = (
                f"{kind}={volume[kind].get(_SOURCE_NAMES[kind])}" if kind in _SOURCE_NAMES else kind
            )
    return {normpath(it["mountPath"]): sources.get(it["name"], "") for it in container.get("volumeMounts", ())}


def logs_of(obj: Json, cluster: Cluster) -> list[str]:
    """One for each pod, finished ones too."""
    pods = pods_of(obj, cluster) if kind_id(obj) in ("Pod", *WORKLOADS) else cluster.store.dependents(uid_of(obj))
    living = (pod for pod in pods if kind_id(pod) == "Pod" and not is_terminating(pod))
    return ["\n".join(line.rstrip("\n") for line in cluster.containers.log(pod)) for pod in living]


def _findings(program: WantedProgram, obj: Json, pod_spec: Json, container: Json) -> Iterator[Verdict]:
    if program.image and not _is_image(container["image"], program.image):
        yield unmet(OTHER_IMAGE, obj, image=container["image"])
    if program.command and _words(command := command_of(container)) != _words(_SHELL.sub("", program.command)):
        yield unmet(OTHER_COMMAND, obj, command=command) if command else unmet(NO_COMMAND, obj)
    mounts = mounts_of(pod_spec, container)
    for path, wanted in program.mounts.items():
        if (source := mounts.get(normpath(path))) is None:
            yield unmet(NOT_MOUNTED, obj)
        elif wanted not in (source, source.partition("=")[0]):
            yield unmet(OTHER_VOLUME, obj, source=source, path=path)


def _is_image(image: str, wanted: str) -> bool:
    with suppress(InvalidImageName):
        ours, theirs = parse_reference(image), parse_reference(wanted.removesuffix(ANY_TAG))
        return ours.name == theirs.name if wanted.endswith(ANY_TAG) else ours == theirs
    return image == wanted


def _words(command: str) -> list[str]:
    with suppress(ValueError):
        command = " ".join(shlex.split(command))
    return command.replace(";", " ; ").removesuffix(" ; ").split()
