"""`kubectl describe`"""

from playground.machinery.errors import NotFound
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.describe.describers import describe
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.errors import KubectlError, raise_all
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.selecting.selection import report_none_found, select


def run(call: KubectlCall) -> None:
    if not call.args and not call.names_files:
        raise KubectlError(
            "You must specify the type of resource to describe. "
            'Use "kubectl api-resources" for a complete list of supported resources.'
        )
    selection = select(call, call.args, bare_type_lists=True)
    surroundings = Surroundings(call.client)
    show_events = call.flags["show-events"]
    if len(call.args) == 2 and selection.single and any(isinstance(error, NotFound) for error in selection.errors):
        candidates = select(call, call.args[:1], bare_type_lists=True).targets
        if prefixed := [target for target in candidates if target.name.startswith(call.args[1])]:
            for target in prefixed:
                call.out(describe(target.obj, surroundings, show_events=show_events) + "\n")
            return
    for position, target in enumerate(selection.targets):
        call.out(("\n\n" if position else "") + describe(target.obj, surroundings, show_events=show_events))
    if not selection.found:
        report_none_found(call)
    raise_all(selection.errors)


COMMAND = KubectlCommand(
    "describe",
    "Show objects in detail, with their events",
    run,
    usage="(TYPE [NAME | PREFIX | -l SELECTOR] | TYPE/NAME | -f FILE) [flags]",
    description=(
        "Prints a report on each object for people to read: its settings, its state, and what has lately happened to "
        "it. If no object has the name given, all whose names begin with it are described."
    ),
    examples=(
        ("Find out why a pod is not running", "kubectl describe pod web"),
        ("See a node's taints and what its pods have requested", "kubectl describe node node01"),
        ("Describe the pods that have a label", "kubectl describe pods -l app=web"),
        ("Describe the objects of a manifest", "kubectl describe -f web.yaml"),
    ),
    flags=(
        *shared_flags.FILE_FLAGS,
        shared_flags.ALL_NAMESPACES,
        shared_flags.CHUNK_SIZE,
        shared_flags.SELECTOR,
        Flag("show-events", "End each description with the object's events.", "bool", default=True),
    ),
    completes="objects",
)
