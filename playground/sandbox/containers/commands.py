"""The commands that a container has beside bashkit's, or in their place."""

from playground.sandbox.containers import network, programs, utilities
from playground.sandbox.containers.call import ContainerCommand

COMMANDS: dict[str, ContainerCommand] = {
    **dict.fromkeys(programs.NOT_SIMULATED, programs.not_simulated),
    **network.NETWORK,
    "date": utilities.date,
    "hostname": utilities.hostname,
    "id": utilities.identity,
    "kill": utilities.kill,
    "ls": utilities.ls,
    "mktemp": utilities.mktemp,
    "ps": utilities.ps,
    "sleep": utilities.sleep,
    "tail": utilities.tail,
    "timeout": utilities.timeout,
    "which": utilities.which,
    "whoami": utilities.identity,
}
