"""Starts a container's main command: one of its image's servers, or a process."""

from playground.cluster.node.runtime import components, environment, servers
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.daemons.daemon import ServerError
from playground.host.processes.state import Output


def launch(container: Container, now_ms: int) -> None:
    """A process is only made, and runs when the pod is next caught up. Raises `StartError`."""
    argv, image = _argv(container), container.image
    if components.launch(container, argv, now_ms):
        return
    index = servers.matching(image["servers"], argv) if argv else None
    is_reply = bool(argv) and servers.matching(image["replies"], argv) is not None
    is_reply |= argv[:1] == ["nginx"] and bool({"-t", "-T", "-v", "-V", "-s"} & set(argv))
    is_chosen = container.spec.get("command") or container.spec.get("args") or image.get("has_own_command")
    if is_reply or (container.stand_in and is_chosen):
        index = None
    if index is None:
        container.run.process = container.spawn(argv)
        return
    try:
        if not servers.start(container, index, argv, now_ms):
            container.run.exit = 0
    except ServerError as error:
        container.log(Output(now_ms, "stderr", f"{str(error).rstrip()}\n"))
        container.run.exit = 1


def _argv(container: Container) -> list[str]:
    command, args = (
        [_expanded(word, container) for word in container.spec.get(field, ())] for field in ("command", "args")
    )
    image = container.image
    if command:
        return command + args
    # The official images' entry scripts take flags for their own program.
    if args and args[0].startswith("-") and not image["entrypoint"] and image["command"][:1] != ["sh"]:
        return [*image["command"][:1], *args]
    return [*image["entrypoint"], *(args or image["command"])]


def _expanded(word: str, container: Container) -> str:
    if "$" not in word:
        return word
    known = environment.service_variables(container.around.api, container.pod, container.run.started_ms)
    return environment.expand(word, known | container.run.env)
