"""Programs that a learner will try, and that are not here."""

from collections.abc import Callable

from playground.host.call import ProgramCall, not_simulated
from playground.messages import N_

NO_NETWORK = N_("The playground has no internet. `curl` and `wget` reach only the simulated cluster.")
NO_TOOLS = N_("The cluster is already running, and kubectl is the tool for it. Type help to see what else there is.")


def _with_tip(tip: str) -> Callable[[ProgramCall], int]:
    def run(call: ProgramCall) -> int:
        status = not_simulated(call)
        call.tip(tip)
        return status

    return run


no_network, no_tools = map(_with_tip, (NO_NETWORK, NO_TOOLS))
