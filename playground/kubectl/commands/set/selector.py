"""kubectl set selector"""

from playground.cluster.api.selectors import SelectorError, parse_selector
from playground.kubectl import shared_flags
from playground.kubectl.command import Call, Command
from playground.kubectl.commands.set import pod_spec
from playground.kubectl.errors import KubectlError, Unsimulated
from playground.kubectl.flags import Flag
from playground.kubectl.resources import Target, select


def run(call: Call) -> None:
    if not call.args:
        raise KubectlError("one selector is required")
    *args, text = call.args
    try:
        parse_selector(text)
    except SelectorError as error:
        raise KubectlError(f'couldn\'t parse the selector string "{text}": {error}') from None
    select(call, args).visit(_refuse)


def _refuse(target: Target) -> None:
    if target.kind == "Service":
        raise Unsimulated("changing a Service")
    raise KubectlError("setting a selector is only supported for Services")


COMMAND = Command(
    "selector",
    "Change which pods a Service selects",
    run,
    usage="(-f FILENAME | TYPE NAME) EXPRESSIONS [--resource-version=version]",
    description="Only a Service's selector can be set, and changing Services is not simulated here.",
    examples=[("Point a Service at other pods", "kubectl set selector service web app=web,track=green")],
    flags=[
        *pod_spec.FLAGS,
        shared_flags.RECORD,
        Flag("resource-version", "Fail unless the object still has this resourceVersion."),
    ],
)
