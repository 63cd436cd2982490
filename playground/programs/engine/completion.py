"""Tab completion of a command line of podman or docker."""

from playground.cluster.client.engines import registry
from playground.machinery.errors import StatusError
from playground.programs.engine import main
from playground.programs.engine.call import EngineCall
from playground.programs.kubectl.context import Context
from playground.programs.kubectl.flags import Flags

_FILE_FLAGS = ("file", "output", "input", "env-file", "authfile", "volume")


def complete(words: list[str], context: Context) -> list[str] | None:
    """What the last word may become, or None if it is a file's name. The first is the program's own name."""
    name, *before, typed = words
    found = main.find(name, before)
    if not (command := found.command):
        return [] if found.words else [*found.commands, *(() if before else main.GROUPS)]
    flags = main.flags_of(name, command)
    if typed.startswith("-"):
        return [f"--{flag.name}" for flag in flags]
    if flag := next((it for it in flags if not it.implied and before[-1] in (f"--{it.name}", f"-{it.short}")), None):
        return None if flag.name in _FILE_FLAGS else list(flag.choices)
    if command.completes in ("file", "registry"):
        return None if command.completes == "file" else [registry.REGISTRY]
    try:
        call = EngineCall(name, context, Flags({}), [])
    except StatusError:
        return []
    images = [call.shown(it) for it in call.images.tags] * (command.completes in ("image", "object"))
    short = [it.removeprefix("localhost/").removeprefix("docker.io/library/") for it in images] if typed else []
    return [*images, *short, *[it.name for it in call.containers()] * (command.completes in ("container", "object"))]
