"""A port that one terminal forwards is open to all of them, as they are on one machine."""

from dataclasses import replace

from playground.programs.jobs import Follow, Forward
from playground.sandbox.terminal.state import Terminal

_LOST = "error: lost connection to pod\n"


def forwards_of(terminal: Terminal) -> list[Forward]:
    """Those in the background, and the one in the foreground."""
    job = terminal.job
    if isinstance(job, Follow) and job.is_forward and job.ending is None:
        return [*terminal.forwards, Forward(0, job.command, **job.kubectl.state["command"])]
    return terminal.forwards


def note_connection(terminals: list[Terminal], forward: Forward, port: int, is_lost: bool) -> None:
    """A port-forward in the foreground prints each connection. Every port-forward ends if its pod refuses one."""
    for terminal in terminals:
        if forward in terminal.forwards:
            if is_lost:
                terminal.forwards.remove(forward)
        elif forward in forwards_of(terminal) and isinstance(job := terminal.job, Follow):
            line = f"Handling connection for {port}\n"
            job = replace(job, printed=job.printed + line, output=job.output + line * (not job.kubectl.tail))
            terminal.job = replace(job, output=job.output + _LOST, ending=_LOST, status=1) if is_lost else job
