"""curl, wget, nc and nslookup, for the terminal and for containers."""

from collections.abc import Callable

from playground.host.call import ProgramError, ShellCall
from playground.programs.network import busybox, curl
from playground.programs.network.caller import Caller

TOOLS: dict[str, Callable[[Caller], int]] = {
    "curl": curl.curl,
    "nc": busybox.nc,
    "nslookup": busybox.nslookup,
    "wget": busybox.wget,
}


def in_terminal(call: ShellCall) -> int:
    run, cluster = call.context, call.context.cluster
    tips: list[str] = []

    def pause(duration_ms: int | None) -> None:
        run.waiter.wait(lambda: False, timeout_ms=duration_ms, what="the connection to close")

    caller = Caller(
        *(call.args, call.stdin, call.out, call.err, call.files, pause, lambda: run.dice.below(2**31)),
        *(cluster.api, cluster.kubelet.simulated),
        tip=tips.append,
        forwards=run.forwards,
        forwards_elsewhere=run.forwards_elsewhere,
        note_connection=run.note_connection,
    )
    try:
        return TOOLS[call.name](caller)
    except ProgramError as error:
        # Printed here, so that the tip stands under it.
        call.err(f"{call.name}: {error}\n")
        return error.status
    finally:
        for tip in tips:
            call.tip(tip)
