"""How much one sandbox may use. Past a limit the learner gets a message that names it."""

from dataclasses import dataclass

MIB = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    nodes: int = 50
    pods: int = 1000
    objects: int = 5000
    input_bytes: int = MIB
    output_bytes: int = MIB
    file_bytes: int = 8 * MIB
    yaml_depth: int = 64
    compute_seconds: int = 5


DEFAULT_LIMITS = Limits()
