"""The `nginx` command, for all but starting the server."""

import re
from datetime import UTC, datetime

from playground.cluster.node.images.nginx.parser import BadConfig
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.daemons.nginx import Nginx
from playground.cluster.node.runtime.state import RunningServer
from playground.host.processes.call import TaskCall
from playground.host.program import ProgramError
from playground.machinery.clock import SECOND_MS

_SIGNALS = {"reload": "HUP", "stop": "TERM", "quit": "QUIT", "reopen": "USR1"}


def run(call: TaskCall, container: Container, index: int) -> int | None:
    """None if the server is to be started."""
    options, argv = _options(call.args), [call.name, *call.args]
    if "v" in options or "V" in options:
        call.err(f"nginx version: nginx/{container.version}\n")
        return 0
    if not {"t", "T", "s"} & options.keys():
        return None
    nginx = Nginx(container, RunningServer(call.now_ms, index))
    path, is_quiet = nginx.config_path(argv), "q" in options
    try:
        main, _ = nginx.read_config(argv)
        if "s" not in options:
            call.err("" if is_quiet else f"nginx: the configuration file {path} syntax is ok\n")
            nginx.check_files(main)
    except BadConfig as error:
        call.err(
            f"{nginx.emergency(error)}\n" + f"nginx: configuration file {path} test failed\n" * ("s" not in options)
        )
        return 1
    if "s" in options:
        return _signal(call, container, _SIGNALS[options["s"]])
    call.err("" if is_quiet else f"nginx: configuration file {path} test is successful\n")
    for each in dict.fromkeys([path, *re.findall(r" in (/[^:]*):", repr(main))]) if "T" in options else ():
        call.out(f"# configuration file {each}:\n")
        call.out_bytes((container.read(each) or b"") + b"\n")
    return 0


def _signal(call: TaskCall, container: Container, name: str) -> int:
    stamp = f"{datetime.fromtimestamp(call.now_ms // SECOND_MS, UTC):%Y/%m/%d %H:%M:%S}"
    call.err(f"{stamp} [notice] {call.task.command_pid}#{call.task.command_pid}: signal process started\n")
    masters = [it for it in container.process_rows() if it.host is container and it.title.startswith("nginx: master")]
    if not masters:
        raise ProgramError('[error] open() "/run/nginx.pid" failed (2: No such file or directory)')
    masters[0].signal(name)
    return 0


def _options(args: list[str]) -> dict[str, str]:
    options: dict[str, str] = {}
    words = iter(args)
    for word in words:
        if not (found := re.fullmatch(r"-([tTvVq]*)(?:([cegps])(.*))?", word, re.DOTALL)):
            raise ProgramError(f'invalid option: "{word.lstrip("-")[:1] if word.startswith("-") else word}"')
        options |= dict.fromkeys(found[1], "") | ({found[2]: found[3] or next(words, "")} if found[2] else {})
    if options.get("s", "stop") not in _SIGNALS:
        raise ProgramError(f'invalid option: "-s {options["s"]}"')
    return options
