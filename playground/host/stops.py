"""The ways in which a run ends before its input does."""

from playground.limits import MIB
from playground.messages import N_

FOR_EVER = N_("Nothing that the cluster will do by itself ends this wait. On a real cluster you would press Ctrl-C.")


class Stop(BaseException):
    """Not an `Exception`, so that no command on the way up takes it for an error of its own."""

    def __init__(self, status: int, message: str = "", tip: str = "") -> None:
        self.status = status
        self.message = message
        self.tip = tip


class DeadlinePassed(Stop):
    """Ends only what the `timeout` with this deadline started."""

    def __init__(self, deadline_ms: int) -> None:
        super().__init__(124)
        self.deadline_ms = deadline_ms


class LimitReached(Stop):
    def __init__(self, limit: str) -> None:
        super().__init__(1, f"bash: stopped at the limit of {limit}\n")


class OutputLimitReached(LimitReached):
    def __init__(self, output_bytes: int) -> None:
        super().__init__(f"{format_size(output_bytes)} of output for one command")


def for_ever(what: str) -> Stop:
    return Stop(1, f"bash: this would wait for ever for {what}\n", FOR_EVER)


def format_size(size_bytes: int) -> str:
    return f"{size_bytes} bytes" if size_bytes % MIB else f"{size_bytes // MIB} MiB"
