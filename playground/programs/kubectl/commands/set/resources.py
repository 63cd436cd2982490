"""kubectl set resources"""

from playground.machinery.core.pod_spec import all_containers
from playground.machinery.objects import Json
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.set import pod_spec
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.selecting.selection import Target, select
from playground.programs.kubectl.writing.generating import parse_amounts


def run(call: KubectlCall) -> None:
    flags = call.flags
    if flags["all"] and flags["selector"]:
        pod_spec.check_flags(call)
    targets = select(call, call.args).require()
    pod_spec.check_flags(call)
    wanted = {field: parse_amounts(flags[field]) for field in ("limits", "requests") if flags[field]}
    if not wanted:
        raise KubectlError("you must specify an update to requests or limits (in the form of --requests/--limits)")

    def change(_: Target, spec: Json) -> list[Exception]:
        chosen = [each for each in all_containers(spec) if pod_spec.matches_pattern(each["name"], flags["containers"])]
        for container in chosen:
            for field, amounts in wanted.items():
                container["resources"].setdefault(field, {}).update(amounts)
        return [] if chosen else [KubectlError(f"error: unable to find container named {flags['containers']}")]

    failure = "failed to patch resources update to pod template"
    pod_spec.change_all(call, targets, change, "resource requirements updated", failure)


COMMAND = KubectlCommand(
    "resources",
    "Change the requests and limits of containers",
    run,
    usage="(-f FILENAME | TYPE NAME) ([--limits=LIMITS & --requests=REQUESTS]",
    description="The scheduler places a pod by its requests. Its limits cap what it may use.",
    examples=[
        ("Set requests for every container", "kubectl set resources deployment web --requests=cpu=100m,memory=64Mi"),
        ("Limit one container", "kubectl set resources deployment web -c nginx --limits=memory=256Mi"),
    ],
    flags=[
        *pod_spec.FLAGS,
        shared_flags.RECORD,
        shared_flags.SELECTOR,
        Flag("containers", "The name of the containers to change; * stands for any text.", short="c", default="*"),
        Flag("limits", "The most that a container may use, as in cpu=500m,memory=256Mi."),
        Flag("requests", "What is reserved for a container, as in cpu=100m,memory=64Mi."),
    ],
    completes="objects",
    types=pod_spec.TYPES,
)
