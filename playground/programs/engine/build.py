"""`build`: the stages that the target needs, with buildah's progress or BuildKit's plain one."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256

from playground.cluster.client.engines import Image
from playground.host.raw import as_bytes
from playground.host.tree import Tree, with_folders
from playground.programs.engine import copying, dockerfile, transfers
from playground.programs.engine.call import EngineCall, EngineCommand, EngineError, unsimulated
from playground.programs.engine.dockerfile import DockerfileError, Instruction, words_of
from playground.programs.engine.stage import Stage, StepFailed, arguments_of, check_options
from playground.programs.kubectl.flags import Flag

_WITH_FILES = ("FROM", "RUN", "COPY", "ADD", "WORKDIR")
"""BuildKit shows only these."""


@dataclass
class _Plan:
    """Of one stage."""

    base: str
    name: str
    instructions: list[Instruction]


def pairs_of(call: EngineCall, texts: Sequence[str]) -> dict[str, str]:
    """A name without a value takes the shell's."""
    env, split = call.context.env, (text.partition("=") for text in texts)
    return {name: value if equals else env[name] for name, equals, value in split if name and (equals or name in env)}


def _failure(docker: str, podman: str, status: int = 0, tip: str = "") -> EngineError:
    return EngineError(f"ERROR: failed to build: failed to solve: {docker}", podman, status=status, tip=tip)


class _Build:
    def __init__(self, call: EngineCall, folder: str) -> None:
        self._call, self._folder = call, folder
        self._given = pairs_of(call, call.flags["build-arg"])
        self._outer: dict[str, str] = {}
        self._plans: list[_Plan] = []
        self._built: dict[int, Image] = {}
        self._count = 0

    def run(self, instructions: list[Instruction]) -> Image:
        self._plan(instructions)
        target, last = self._call.flags["target"], len(self._plans) - 1
        if (index := self._index_of(target, last + 1) if target else last) is None:
            podman = f'the target "{target}" was not found in the provided Dockerfile'
            raise _failure(f'target stage "{target}" could not be found', podman)
        needed = {index}
        for at in range(index, -1, -1):
            needed.update(self._needs(at) if at in needed else ())
        self.begin("[internal] load build definition from Dockerfile", "")
        for at in sorted(needed):
            self._built[at] = self._build(at)
        return self._built[index]

    def begin(self, docker: str, podman: str) -> None:
        """Announce a step, unless its text is empty."""
        if self._call.is_podman:
            self.say(podman and f"{podman}\n")
        elif docker:
            self.say(f"#{self._count} DONE 0.0s\n\n" * bool(self._count) + f"#{self._count + 1} {docker}\n")
            self._count += 1

    def say(self, text: str) -> None:
        if not self._call.flags["quiet"]:
            self._call.either(self._call.err, self._call.out)(text)

    def show(self, text: str) -> None:
        self.say(self._call.either("".join(f"#{self._count} {line}\n" for line in text.splitlines()), text))

    def _plan(self, instructions: list[Instruction]) -> None:
        for instruction in instructions:
            check_options(instruction)
            if instruction.keyword == "FROM":
                match words_of(instruction.rest, self._outer):
                    case [base] if base:
                        self._plans.append(_Plan(base, "", [instruction]))
                    case [base, word, name] if base and word.upper() == "AS":
                        self._plans.append(_Plan(base, name.lower(), [instruction]))
                    case _:
                        raise DockerfileError("FROM requires either one or three arguments", instruction.line)
            elif self._plans:
                self._plans[-1].instructions.append(instruction)
            elif instruction.keyword == "ARG":
                self._outer |= arguments_of(instruction.rest, self._outer, self._given, {})
            else:
                raise _failure("no build stage in current context", "no FROM statement found")
        if not self._plans:
            raise _failure("file with no instructions", "no FROM statement found")

    def _index_of(self, name: str, before: int) -> int | None:
        named = (at for at, plan in enumerate(self._plans[:before]) if name.lower() in (plan.name, str(at)))
        return next(named, None) if name else None

    def _needs(self, index: int) -> Iterator[int]:
        plan = self._plans[index]
        for name in (plan.base, *(it.options.get("from", "") for it in plan.instructions)):
            if (found := self._index_of(words_of(name, self._outer, splits=False)[0], index)) is not None:
                yield found

    def _image(self, name: str, index: int) -> Image:
        """An earlier stage, or an image from here or from a registry."""
        call = self._call
        if (earlier := self._index_of(name, index)) in self._built:
            return self._built[earlier or 0]
        if name == "scratch":
            return Image()
        try:
            if not call.flags["pull"] and (image_id := call.find_image(name)):
                return call.images[image_id]
            if call.is_podman:
                return call.images[transfers.pull(call, name, (lambda text: None) if call.flags["quiet"] else call.err)]
            transfers.warn_of_stand_in(call, image := transfers.published(call, call.reference(name)))
        except EngineError as error:
            why = error.docker.removeprefix("Error response from daemon: ")
            docker = f"{name}: failed to resolve source metadata: {why}"
            raise _failure(docker, f"creating build container: {error.podman}", tip=error.tip) from None
        return image

    @cached_property
    def _context(self) -> Tree:
        names = self._call.either([".dockerignore"], [".containerignore", ".dockerignore"])
        try:
            return with_folders(copying.read_context(self._call.files, self._folder, names))
        except OSError as error:
            raise StepFailed(f"open {error.filename}: {str(error.strerror).lower()}") from None

    def _build(self, index: int) -> Image:
        call, plan, is_alone = self._call, self._plans[index], len(self._plans) == 1
        shown = [it for it in plan.instructions if it.keyword in _WITH_FILES]
        label = f"{plan.name} " if plan.name else "" if is_alone else f"stage-{index} "

        def announce(number: int, instruction: Instruction) -> None:
            docker = (
                f"[{label}{shown.index(instruction) + 1}/{len(shown)}] {instruction.text}"
                if instruction in shown
                else ""
            )
            stage = "" if is_alone else f"[{index + 1}/{len(self._plans)}] "
            self.begin(docker, f"{stage}STEP {number}/{len(plan.instructions)}: {instruction.text}")

        def source(name: str) -> Tree:
            return call.images.files_of(self._image(name, index)) if name else self._context

        announce(1, plan.instructions[0])
        stage = Stage(call, self._image(plan.base, index), self._given, self._outer, source, self.show)
        for number, instruction in enumerate(plan.instructions[1:], 2):
            announce(number, instruction)
            try:
                stage.take(instruction)
            except DockerfileError as error:
                raise DockerfileError(str(error), instruction.line) from None
            except StepFailed as error:
                podman = f'building at STEP "{instruction.text}": {error.podman}'
                raise _failure(error.docker, podman, call.either(1, error.status), error.tip) from None
            if call.is_podman and number < len(plan.instructions):
                self.say(f"--> {sha256(f'{stage.image.base}{stage.image.steps}'.encode()).hexdigest()[:12]}\n")
        return stage.image


def _read_dockerfile(call: EngineCall, folder: str) -> bytes:
    chosen = call.flags["file"]
    if chosen == "-":
        return as_bytes(call.context.stdin)
    names = call.either(["Dockerfile", "dockerfile"], ["Containerfile", "Dockerfile"])
    paths = (
        [chosen, *call.either([], [posixpath.join(folder, chosen)])] if chosen else [f"{folder}/{it}" for it in names]
    )
    if (content := next((it for it in map(call.files.content_of, paths) if it is not None), None)) is None:
        missing = f"{chosen or 'Dockerfile'}: no such file or directory"
        podman = (
            f"no Containerfile or Dockerfile specified or found in context directory, {call.files.absolute(folder)}"
        )
        raise _failure(f"failed to read dockerfile: open {missing}", f"stat {missing}" if chosen else podman)
    return content


def _build(call: EngineCall) -> None:
    if not call.args and not call.is_podman:
        raise EngineError("ERROR: docker: 'docker buildx build' requires 1 argument")
    folder = call.args[0] if call.args else posixpath.dirname(call.flags["file"]) or "."
    if folder == "-" or re.match(r"\w+://|git@", folder):
        raise unsimulated("a context that is no folder")
    if not call.files.is_dir(folder):
        docker = f'ERROR: failed to build: unable to prepare context: path "{folder}" not found'
        raise EngineError(docker, f'context must be a directory: "{call.files.absolute(folder)}"')
    names, build = list(map(call.new_name, call.flags["tag"])), _Build(call, folder.rstrip("/") or "/")
    try:
        image = build.run(dockerfile.parse(_read_dockerfile(call, folder)))
    except DockerfileError as error:
        place = f" on line {error.line}" if error.line else ""
        raise _failure(f"dockerfile parse error{place}: {error}", f"parsing the Dockerfile{place}: {error}") from None
    image_id = call.images.add(
        replace(image, created_ms=call.now_ms, labels=image.labels | pairs_of(call, call.flags["label"]))
    )
    for name in names:
        call.images.tag(image_id, name)
    build.begin("exporting to image", " ".join(["COMMIT", *call.flags["tag"][:1]]))
    if call.is_podman:
        build.say(f"--> {image_id[:12]}\n" + "".join(f"Successfully tagged {name}\n" for name in names))
    else:
        build.show(f"writing image sha256:{image_id} done\n" + "".join(f"naming to {it} done\n" for it in names))
        build.show("DONE 0.0s")
    if call.is_podman or call.flags["quiet"]:
        call.out(f"{call.either('sha256:', '')}{image_id}\n")


_FLAGS = (
    Flag("tag", "A name for the image.", "array", "t"),
    Flag("file", "The Dockerfile, if it is not the context's own.", short="f"),
    Flag("build-arg", "The value of an ARG, as NAME=VALUE.", "array"),
    Flag("label", "A label, as NAME=VALUE.", "array"),
    Flag("target", "The stage to build."),
    Flag("pull", "Take the base images from their registries again.", "bool"),
    Flag("no-cache", "Run every step again, as is always done here.", "bool"),
    Flag("progress", "The form of the progress. It is always plain here."),
    Flag("quiet", "Print only the image's id.", "bool", "q"),
    transfers.AUTHFILE,
)
COMMANDS = {"build": EngineCommand("Build an image from a Dockerfile", "FOLDER", _build, _FLAGS, 0, 1, "file")}
