"""`helm test`."""

from playground.machinery.errors import BadRequest
from playground.programs.helm import flags
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.errors import HelmError, doing
from playground.programs.helm.releases.hooks import HookRun, hooks_for, pod_log
from playground.programs.helm.releases.report import report
from playground.programs.helm.releases.storage import Storage
from playground.programs.kubectl.flags import Flag


def run(call: HelmCall) -> None:
    storage, filters = Storage(call), call.flags["filter"]
    release = storage.revision(call.args[0], asker="releaseTest")
    wanted = [each.removeprefix("name=") for each in filters if each.startswith("name=")]
    hooks = [
        hook
        for hook in hooks_for(release, "test")
        if (not wanted or hook["name"] in wanted) and f"!name={hook['name']}" not in filters
    ]
    tests, errors = HookRun(call, release, "test"), []
    try:
        tests.execute(hooks)
    except HelmError as error:
        errors.append(str(error))
    storage.update(release)
    call.out(report(release, verbose=call.flags["debug"], notes=False))
    try:
        if call.flags["logs"]:
            call.out("\n")
            for hook in hooks:
                call.out(f"POD LOGS: {hook['name']}\n{_log(call, hook['name'])}\n")
    except HelmError as error:
        errors.append(str(error))
    tests.clean_up()
    if errors:
        raise HelmError("\n".join(errors))


def _log(call: HelmCall, name: str) -> str:
    with doing(f"unable to get pod logs for {name}"):
        pod = call.client.get("Pod", call.namespace, name)
        first, *others = (each["name"] for each in pod["spec"]["containers"])
        if others:
            choices = " ".join([first, *others])
            raise BadRequest(f"a container name must be specified for pod {name}, choose one of: [{choices}]")
        return pod_log(call, pod, first)


COMMAND = HelmCommand(
    "test",
    "Run a release's tests",
    run,
    "[RELEASE]",
    (
        flags.TIMEOUT,
        Flag("filter", "Run only some, as in name=test-a, or not some, as in '!name=test-b'.", "slice"),
        Flag("logs", "Print the logs of the tests' pods.", "bool"),
    ),
    counts=(1, 1),
    arguments=("release",),
)
