"""How much one sandbox may use. Past a limit the learner gets a message that names it."""

from dataclasses import dataclass

MIB = 1024 * 1024
MOST_TERMINALS = 4


@dataclass(frozen=True)
class Limits:
    nodes: int = 50
    pods: int = 1000
    containers: int = 3000
    objects: int = 5000
    cluster_bytes: int = 16 * MIB
    """All objects together, as JSON."""
    input_bytes: int = MIB
    output_bytes: int = MIB
    file_bytes: int = 8 * MIB
    yaml_depth: int = 64
    compute_seconds: int = 5
    shell_seconds: int = 1
    """The part of a command's computing that the shell itself and tools such as awk and jq may take."""


DEFAULT_LIMITS = Limits()
