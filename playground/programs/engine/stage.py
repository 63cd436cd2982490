"""One stage of a build: what each instruction does to its image."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from playground.cluster.client.engines import MAX_ENV_BYTES, PATH, BuildStep, Image, RunOptions
from playground.host.accounts import Accounts
from playground.host.processes.state import StartError
from playground.host.stops import LimitReached, format_size
from playground.host.tree import (
    FOLDER,
    MAX_FILES,
    Changes,
    Entry,
    Tree,
    clean,
    content_of,
    file_entry,
    size_of,
    with_folders,
)
from playground.programs.engine import copying, tar_files, tips
from playground.programs.engine.call import EngineCall
from playground.programs.engine.dockerfile import DockerfileError, Instruction, words_of

_OPTIONS = {"COPY": ("from", "chown", "chmod", "link"), "ADD": ("chown", "chmod", "link"), "FROM": ("platform",)}
SIGNALS = ("HUP", "INT", "QUIT", "KILL", "USR1", "USR2", "TERM", "WINCH")
_LONGEST_PATH = 1024
_CANNOT = re.compile(r"not simulated|not found|bad address|[Cc]ould not resolve|unable to resolve")


class StepFailed(Exception):
    def __init__(self, docker: str, podman: str = "", status: int = 0, tip: str = "") -> None:
        super().__init__(docker)
        self.docker, self.podman, self.status, self.tip = docker, podman or docker, status, tip


def accounts_in(tree: Tree) -> Accounts:
    return Accounts(lambda path: content_of(tree.get(path)))


def ids_of(user: str, tree: Tree) -> tuple[int, int]:
    """Of `USER` or `USER:GROUP`. Raises `LookupError`."""
    accounts, (name, _, group) = accounts_in(tree), (user or "0").partition(":")
    if (uid := accounts.uid_of(name)) is None:
        raise LookupError(f"unable to find user {name}: no matching entries in passwd file")
    if (gid := accounts.gid_of(group) if group else account.gid if (account := accounts.user(uid)) else 0) is None:
        raise LookupError(f"unable to find group {group}: no matching entries in group file")
    return uid, gid


def check_options(instruction: Instruction) -> None:
    for name in instruction.options:
        if name not in _OPTIONS.get(instruction.keyword, ()) and instruction.keyword != "HEALTHCHECK":
            raise DockerfileError(f"{instruction.keyword} --{name} is not simulated here", instruction.line)


@dataclass
class Stage:
    call: EngineCall
    image: Image
    given: Mapping[str, str]
    """By `--build-arg`."""
    outer: Mapping[str, str]
    """The `ARG`s before the first `FROM`."""
    source: Callable[[str], Tree]
    """The files of another stage or image by its name, or with no name those of the context."""
    show: Callable[[str], None]
    arguments: dict[str, str] = field(default_factory=dict)
    shell: list[str] = field(default_factory=lambda: ["/bin/sh", "-c"])
    has_command: bool = False

    @property
    def variables(self) -> dict[str, str]:
        return {"PATH": PATH} | self.arguments | self.image.env

    @property
    def tree(self) -> Tree:
        return self.call.images.files_of(self.image)

    def take(self, instruction: Instruction) -> None:
        """Raises `StepFailed` and `DockerfileError`."""
        before = self.image.files
        try:
            self._follow(instruction)
        except LookupError as error:
            raise StepFailed(str(error)) from None
        image, limit = self.image, self.call.context.limits.file_bytes
        if size_of(image.files) > limit or len(image.files) > MAX_FILES:
            raise LimitReached(f"{MAX_FILES} files or {format_size(limit)} in one image")
        settings = (*self.variables.items(), *image.labels.items(), *((port, "") for port in image.ports))
        if sum(len(name) + len(value) for name, value in settings) > MAX_ENV_BYTES:
            raise LimitReached(f"{format_size(MAX_ENV_BYTES)} of variables and labels in one image")
        size = size_of({path: it for path, it in image.files.items() if before.get(path) is not it})
        self.image = replace(image, steps=[*image.steps[-199:], BuildStep(instruction.text[:500], size)])

    def _follow(self, instruction: Instruction) -> None:
        image, rest = self.image, instruction.rest
        match instruction.keyword:
            case "RUN":
                self._run(self._command(instruction))
            case "COPY" | "ADD":
                self._copy(instruction)
            case "ENV":
                self.image = replace(image, env=image.env | self._pairs(instruction))
            case "LABEL":
                self.image = replace(image, labels=image.labels | self._pairs(instruction))
            case "ARG":
                self.arguments |= arguments_of(rest, self.variables, self.given, self.outer)
            case "WORKDIR":
                folder = self._absolute(self._word(rest))
                self._change(copying.folders_to(copying.resolved(self.tree, folder), self.tree))
                self.image = replace(self.image, working_dir=folder or "/")
            case "USER":
                self.image = replace(image, user=self._word(rest))
            case "EXPOSE":
                ports = map(_port, " ".join(words_of(rest, self.variables)).split())
                self.image = replace(image, ports=sorted({*image.ports, *ports}))
            case "CMD":
                self.image, self.has_command = replace(image, command=self._command(instruction)), True
            case "ENTRYPOINT":
                command = image.command if self.has_command else []
                self.image = replace(image, entrypoint=self._command(instruction), command=command)
            case "SHELL":
                if not instruction.as_list:
                    raise DockerfileError("SHELL requires the arguments to be in JSON form")
                self.shell = instruction.as_list
            case "STOPSIGNAL":
                if (name := self._word(rest).upper().removeprefix("SIG")) not in SIGNALS:
                    raise DockerfileError(f"the signal {rest} is not simulated here")
                self.image = replace(image, stop_signal=name)
            case "VOLUME":
                for path in instruction.as_list or words_of(rest, self.variables):
                    self._change(copying.folders_to(self._absolute(path), self.tree))
            case "ONBUILD":
                raise DockerfileError("ONBUILD is not simulated here")

    def _word(self, text: str) -> str:
        return words_of(text, self.variables, splits=False)[0]

    def _absolute(self, path: str) -> str:
        if len(path := clean(posixpath.join(self.image.working_dir, path))) > _LONGEST_PATH:
            raise StepFailed(f"mkdir {path[:40]}...: file name too long")
        return path

    def _command(self, instruction: Instruction) -> list[str]:
        words = instruction.as_list
        return [*self.shell, instruction.rest] if words is None else words

    def _pairs(self, instruction: Instruction) -> dict[str, str]:
        first, *value = instruction.rest.split(None, 1)
        if "=" not in first:
            if not value:
                raise DockerfileError(f"{instruction.keyword} must have two arguments")
            return {self._word(first): self._word(value[0])}
        words = words_of(instruction.rest, self.variables)
        if wrong := [word for word in words if word.find("=") < 1]:
            raise DockerfileError(f'Syntax error - can\'t find = in "{wrong[0]}". Must be of the form: name=value')
        return {name: value for name, _, value in (word.partition("=") for word in words)}

    def _change(self, files: Changes) -> None:
        self.image = replace(self.image, files={**self.image.files, **files})

    def _run(self, argv: list[str]) -> None:
        call, failed = self.call, f'process "{" ".join(argv)}" did not complete successfully'
        env = {name: value for name, value in self.arguments.items() if name not in self.image.env}
        try:
            result = call.engine.run_step(
                call.machine, self.image, RunOptions(argv, env, ids_of(self.image.user, self.tree))
            )
        except StartError as error:
            self.show(f"runc run failed: unable to start container process: {error}\n")
            raise StepFailed(
                f"{failed}: exit code: 1", "while running runtime: exit status 1", 1, tips.RUN_CANNOT
            ) from None
        self.show(text := "".join(output.text for output in result.outputs))
        if result.exit is None:
            raise StepFailed("a RUN that does not end within 150 s is not simulated here")
        if result.took_ms:
            call.pause(result.took_ms)
        if code := result.exit:
            tip = tips.RUN_CANNOT if _CANNOT.search(text) else ""
            raise StepFailed(f"{failed}: exit code: {code}", f"while running runtime: exit status {code}", code, tip)
        if "not simulated" in text:
            # A later command has hidden the failure, and the image would lack what it should have.
            raise StepFailed(f"{failed}: it needs something that is not simulated here", tip=tips.RUN_CANNOT)
        self._change(result.files)

    def _copy(self, instruction: Instruction) -> None:
        listed, keyword = instruction.as_list, instruction.keyword
        words = words_of(instruction.rest, self.variables) if listed is None else list(map(self._word, listed))
        if len(words) < 2:
            raise DockerfileError(f"{keyword} requires at least two arguments, but only one was provided")
        *sources, destination = words
        found, size, limit = [], 0, self.call.context.limits.file_bytes
        for name, content in (it for source in dict.fromkeys(sources) for it in self._contents(instruction, source)):
            if (size := size + size_of(content) + len(content) * 512) > limit:
                raise LimitReached(f"{format_size(limit)} in one image")
            found.append((name, content))
        tree, owned = dict(self.tree), self._ownership(instruction.options)
        target = copying.resolved(tree, self._absolute(destination))
        exists_as_folder = not target or (target in tree and tree[target].file_type == "directory")
        is_folder = exists_as_folder or destination.rpartition("/")[2] in ("", ".")
        if len(found) > 1 and not is_folder:
            raise StepFailed(f"When using {keyword} with more than one source file, the destination must end with a /")
        changes: dict[str, Entry] = {}
        new_folder = owned(FOLDER)._replace(mode=FOLDER.mode)
        for name, content in found:
            place = f"{target}/{name}" if "" in content and is_folder else target
            placed = copying.folders_to(place.rpartition("/")[0] if "" in content else place, tree, new_folder)
            placed |= {place + path: owned(entry) for path, entry in with_folders(content).items()}
            for path, entry in placed.items():
                changes[path] = tree[path] = _checked(tree, path, entry)
            if len(changes) > MAX_FILES:
                raise LimitReached(f"{MAX_FILES} files in one image")
        self._change(changes)

    def _contents(self, instruction: Instruction, source: str) -> Iterator[tuple[str, Tree]]:
        """For each match, its name and what `content_at` gives."""
        call, is_add = self.call, instruction.keyword == "ADD"
        if "://" in source:
            if not is_add:
                raise StepFailed("source can't be a URL for COPY")
            if (text := call.context.client.file_at(source)) is None:
                raise StepFailed(f"fetching {source} is not simulated here", tip=tips.RUN_CANNOT)
            yield source.partition("?")[0].rpartition("/")[2] or "download", {"": file_entry(text.encode(), 0o600)}
            return
        tree = self.source(self._word(instruction.options.get("from", "")))
        paths = copying.matching(tree, source)
        if not paths and (call.is_podman or not copying.is_pattern(source)):
            path = clean(source)
            podman = f'checking on sources: copier: stat: "{path}": no such file or directory'
            raise StepFailed(f'failed to compute cache key: "{path}": not found', podman)
        for path in paths:
            content = copying.content_at(tree, path)
            if is_add and "" in content:
                content = tar_files.unpack(content[""].content, call.context.limits) or content
            yield posixpath.basename(path), content

    def _ownership(self, options: Mapping[str, str]) -> Callable[[Entry], Entry]:
        owner, mode = self._word(options.get("chown", "")), self._word(options.get("chmod", ""))
        if mode and not re.fullmatch("[0-7]{1,4}", mode):
            raise StepFailed(f"invalid chmod parameter: '{mode}'. it should be octal string and between 0 and 07777")
        uid, gid = ids_of(owner, self.tree)
        gid = gid if ":" in owner else uid

        def owned(entry: Entry) -> Entry:
            entry = entry._replace(owner=uid, group=gid) if owner else entry
            return entry._replace(mode=int(mode, 8)) if mode and entry.file_type != "symlink" else entry

        return owned


def _checked(tree: Tree, path: str, entry: Entry) -> Entry:
    folder, old = tree.get(path.rpartition("/")[0], FOLDER), tree.get(path, entry)
    if folder.file_type != "directory" or (old.file_type == "directory") != (entry.file_type == "directory"):
        raise StepFailed(f"cannot copy to {path}: a file stands where a folder should, or a folder where a file should")
    return entry


def _port(word: str) -> str:
    found = re.fullmatch(r"([0-9]{1,5})(?:/(tcp|udp|sctp))?", word.lower())
    if not found or int(found[1]) > 65535:
        raise StepFailed(f"invalid containerPort: {word}")
    return f"{int(found[1])}/{found[2] or 'tcp'}"


def arguments_of(
    text: str, variables: Mapping[str, str], given: Mapping[str, str], outer: Mapping[str, str]
) -> dict[str, str]:
    """Those of an `ARG` that have a value."""
    declared = (word.partition("=") for word in words_of(text, variables))
    values = {name: given.get(name, default if equals else outer.get(name)) for name, equals, default in declared}
    return {name: value for name, value in values.items() if value is not None}
