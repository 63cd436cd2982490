"""`run`, `create`, `start` and `exec`."""

import itertools
import re
from hashlib import sha256

from playground.cluster.client.engines import (
    MAX_ENV_BYTES,
    Bind,
    EngineContainer,
    Image,
    PublishedPort,
    RunOptions,
    pod_for,
)
from playground.host.processes.state import StartError
from playground.host.stops import LimitReached, format_size
from playground.host.tree import clean
from playground.machinery.addresses import parse_ip
from playground.programs.engine import sessions, transfers
from playground.programs.engine.build import pairs_of
from playground.programs.engine.call import (
    EngineCall,
    EngineCommand,
    EngineError,
    daemon_error,
    file_error,
    unsimulated,
)
from playground.programs.engine.stage import ids_of
from playground.programs.kubectl.flags import Flag

_NOT_RUN = 125
_ADJECTIVES = ("bold", "brave", "calm", "clever", "eager", "gifted", "happy", "keen", "quiet", "sharp", "witty", "zen")
_NAMES = ("babbage", "bohr", "curie", "darwin", "euler", "gauss", "hopper", "kepler", "lovelace", "noether", "turing")
_FIRST_FREE_PORT = 32768


def _ports(call: EngineCall, image: Image) -> list[PublishedPort]:
    texts = call.flags["publish"] + [it for it in image.ports if call.flags["publish-all"] and it.endswith("tcp")]
    used = {it.port for container in call.engine.containers.all() for it in container.ports}
    free, ports = (port for port in itertools.count(_FIRST_FREE_PORT) if port not in used), []
    for text in texts:
        if re.search(r"\d-\d|/(udp|sctp)$", text):
            raise unsimulated("publishing a range of ports, or any but TCP's,")
        found = re.fullmatch(r"(?:(?:([0-9.]*):)?([0-9]{0,5}):)?([0-9]{1,5})(?:/tcp)?", text)
        if (
            not found
            or (found[1] and not parse_ip(found[1]))
            or int(found[2] or 0) > 65535
            or not 0 < int(found[3]) < 65536
        ):
            raise EngineError(f"invalid publish opts format: {text}", f"invalid port format: {text}")
        address = "" if found[1] == "0.0.0.0" else found[1] or ""
        ports.append(PublishedPort(address, int(found[2] or 0) or next(free), int(found[3])))
    return ports


def _bind(call: EngineCall, text: str) -> Bind:
    source, target, options = [*text.split(":", 2), "", ""][:3]
    if not source.startswith(("/", ".")) or not target:
        raise unsimulated("a volume that is no file or folder of the machine")
    if not target.startswith("/") or not clean(target):
        raise daemon_error(f"invalid mount path: '{target}' mount path must be absolute, and cannot be '/'")
    try:
        if not call.is_podman and not call.files.exists(source):
            call.files.make_dir(source, parents=True)
        call.files.status(source)
        return Bind(clean(call.files.real_path(source)), clean(target), "ro" in options.split(","))
    except OSError as error:
        raise file_error("statfs", call.files.absolute(source), error) from None


def _environment(call: EngineCall) -> dict[str, str]:
    lines: list[str] = []
    for path in call.flags["env-file"]:
        try:
            lines += map(str.lstrip, call.files.read(path).decode("utf-8-sig", errors="replace").splitlines())
        except OSError as error:
            raise file_error("open", path, error) from None
    env = pairs_of(call, [*(line for line in lines if not line.startswith("#")), *call.flags["env"]])
    if sum(len(name) + len(value) for name, value in env.items()) > MAX_ENV_BYTES:
        raise LimitReached(f"{format_size(MAX_ENV_BYTES)} of environment for one container")
    return env


def _identity(call: EngineCall) -> tuple[str, str]:
    """A new container's id and name."""
    seed = (call.now_ms, call.engine.store, call.args, [it.id for it in call.engine.containers.all()])
    identity, taken = sha256(ascii(seed).encode()).hexdigest(), {it.name: it.id for it in call.containers()}
    if not (name := call.flags["name"]):
        numbers = itertools.count(int(identity[:8], 16))
        names = (f"{_ADJECTIVES[it % len(_ADJECTIVES)]}_{_NAMES[it % len(_NAMES)]}" for it in numbers)
        return identity, next(it for it in names if it not in taken)
    if not re.fullmatch(r"[a-zA-Z0-9][a-zA-Z0-9_.-]{0,252}", name):
        rule = "[a-zA-Z0-9][a-zA-Z0-9_.-]"
        raise daemon_error(
            f"Invalid container name ({name}), only {rule} are allowed", f"names must match {rule}*: invalid argument"
        )
    if name in taken:
        advice = "You have to remove{} that container to be able to reuse that name"
        docker = f'Conflict. The container name "/{name}" is already in use by container "{taken[name]}". '
        podman = f'creating container storage: the container name "{name}" is already in use by {taken[name]}. '
        raise daemon_error(f"{docker}{advice.format(' (or rename)')}.", podman + advice.format(""))
    return identity, name


def _create(call: EngineCall, *, is_detached: bool) -> EngineContainer:
    (text, *args), flags = call.args, call.flags
    if not (image_id := call.find_image(text)):
        if not call.is_podman:
            call.err(f"Unable to find image '{call.shown(str(call.reference(text)))}' locally\n")
        image_id = transfers.pull(call, text, call.err)
    image, is_replaced = call.images[image_id], flags.given("entrypoint")
    if args and args[0].startswith("-") and not (is_replaced or image.entrypoint) and image.command[:1] != ["sh"]:
        # The official images' entry scripts take flags for their own program.
        args = [*image.command[:1], *args]
    argv = (
        [*filter(None, [flags["entrypoint"]]), *args] if is_replaced else [*image.entrypoint, *(args or image.command)]
    )
    if not argv:
        raise daemon_error(
            "no command specified", "no command or entrypoint provided, and no CMD or ENTRYPOINT from image"
        )
    try:
        user = ids_of(flags["user"] or image.user, call.images.files_of(image))
    except LookupError as error:
        raise daemon_error(str(error)) from None
    options = RunOptions(argv, _environment(call), user, flags["workdir"], flags["hostname"])
    options.binds, options.holds_input = (
        [_bind(call, it) for it in flags["volume"]],
        flags["interactive"] or flags["tty"],
    )
    options.is_read_only, options.is_images_own = flags["read-only"], not (args or is_replaced)
    identity, name = _identity(call)
    used = {it.pod["status"]["podIP"] for it in call.engine.containers.all()}
    addresses = (f"{call.either('172.17', '10.88')}.0.{number}" for number in itertools.count(2))
    pod = pod_for(identity, call.machine, next(it for it in addresses if it not in used), options)
    container = EngineContainer(
        *(identity, call.engine.store, name, call.either(text, call.find_name(text) or text), image_id, argv),
        *(call.now_ms, pod, _ports(call, image)),
        removes_itself=flags["rm"] and is_detached,
    )
    call.engine.containers.add(container)
    return container


def start(call: EngineCall, container: EngineContainer) -> None:
    if (
        call.is_podman
        and call.files.fs.host.user.uid
        and (low := [it.port for it in container.ports if it.port < 1024])
    ):
        raise EngineError(
            f"rootlessport cannot expose privileged port {low[0]}: choose a larger port number (>= 1024)", status=126
        )
    if taken := call.engine.containers.taken(call.machine, container.ports):
        place = f"{taken.address or '0.0.0.0'}:{taken.port}"
        docker = f"failed to set up container networking: Bind for {place} failed: port is already allocated"
        raise daemon_error(docker, f"listen tcp {place}: bind: address already in use", status=call.either(0, 126))
    try:
        call.engine.containers.start(container)
    except StartError as error:
        why = f"runc create failed: unable to start container process: {error}"
        docker = f"failed to create task for container: failed to create shim task: OCI runtime create failed: {why}"
        raise daemon_error(f"{docker}: unknown", f"runc: {why}", status=sessions.status_for(error)) from None
    finally:
        call.engine.settle()


def _run(call: EngineCall) -> int:
    flags, container = call.flags, None
    try:
        container = _create(call, is_detached=flags["detach"])
        start(call, container)
    except EngineError as error:
        if container and flags["rm"]:
            call.engine.containers.discard(container)
        docker = f"docker: {error.docker}\n\nRun 'docker run --help' for more information"
        raise EngineError(docker, error.podman, status=error.status or _NOT_RUN, tip=error.tip) from None
    if flags["detach"]:
        call.out(f"{container.id}\n")
        return 0
    if sessions.is_interactive(call, container.argv) and call.is_running(container):
        return sessions.proceed(call, sessions.spawn(call, container, container.argv, is_main=True), may_wait=True)
    if flags["interactive"] and not call.context.has_tty:
        call.engine.stream(container).give_input(call.context.stdin)
    return sessions.proceed(call, sessions.attach(call, container, is_main=True), may_wait=True)


def _start(call: EngineCall) -> int:
    def start_one(text: str) -> None:
        if not call.is_running(container := call.container(text)):
            start(call, container)
        call.out(f"{text}\n")

    return call.for_each(call.args, start_one)


def _exec(call: EngineCall) -> int:
    container = call.container(call.args[0])
    if not call.is_running(container):
        podman = "can only create exec sessions on running containers: container state improper"
        raise daemon_error(f"container {container.id} is not running", podman, status=call.either(1, 255))
    settings = [f"{name}={value}" for name, value in pairs_of(call, call.flags["env"]).items()]
    argv = ["env", *settings, *call.args[1:]] if settings else call.args[1:]
    return sessions.proceed(call, sessions.spawn(call, container, argv), may_wait=True)


_ENV = Flag("env", "A variable, as NAME=VALUE.", "array", "e")
_STREAMS = (
    Flag("interactive", "Keep standard input open.", "bool", "i"),
    Flag("tty", "Give it a terminal.", "bool", "t"),
)
_FLAGS = (
    *_STREAMS,
    _ENV,
    Flag("env-file", "A file with a variable on each line.", "array"),
    Flag("name", "A name for the container."),
    Flag("publish", "Lead a port of the machine to the container, as 8080:80.", "array", "p"),
    Flag("publish-all", "Lead a free port to each that the image exposes.", "bool", "P"),
    Flag("volume", "Mount a file or folder of the machine, as PATH:PATH[:ro].", "array", "v"),
    Flag("user", "Run as this USER[:GROUP].", short="u"),
    Flag("workdir", "The folder to start in.", short="w"),
    Flag("hostname", "The container's host name."),
    Flag("entrypoint", "The program to run in the place of the image's."),
    Flag("read-only", "Make the image's files read-only.", "bool"),
    Flag("rm", "Remove the container when it has ended.", "bool"),
    transfers.AUTHFILE,
)
_DETACH = Flag("detach", "Run it in the background, and print its id.", "bool", "d")
_USAGE = "IMAGE [COMMAND...]"
COMMANDS = {
    "run": EngineCommand(
        "Run a new container", _USAGE, _run, (_DETACH, *_FLAGS), 1, None, "image", True, sessions.resume
    ),
    "create": EngineCommand(
        "Make a container without starting it",
        _USAGE,
        lambda call: call.out(f"{_create(call, is_detached=True).id}\n"),
        *(_FLAGS, 1, None, "image", True),
    ),
    "start": EngineCommand("Start containers that do not run", "CONTAINER...", _start, (), 1, None, "container"),
    "exec": EngineCommand(
        "Run a command in a container",
        "CONTAINER COMMAND...",
        _exec,
        (*_STREAMS, _ENV),
        2,
        None,
        "container",
        True,
        sessions.resume,
    ),
}
