"""`helm uninstall`."""

from playground.programs.helm import flags
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.errors import HelmError
from playground.programs.helm.releases.changes import uninstall
from playground.programs.helm.releases.storage import NOT_FOUND, Storage, is_release_name
from playground.programs.kubectl.flags import Flag

_CASCADES = ("background", "foreground", "orphan")


def run(call: HelmCall) -> None:
    if (cascade := call.flags["cascade"]) not in _CASCADES:
        raise HelmError(f'invalid cascade value ({cascade}). Must be "background", "foreground", or "orphan"')
    storage, is_dry = Storage(call), call.flags["dry-run"]
    for name in call.args:
        if not is_release_name(name):
            raise HelmError(f"{'releaseContent' if is_dry else 'uninstall'}: Release name is invalid: {name}")
        history = storage.history(name)
        if not history and not call.flags["ignore-not-found"]:
            raise HelmError(NOT_FOUND if is_dry else f"uninstall: Release not loaded: {name}: {NOT_FOUND}")
        if history and not is_dry and (kept := uninstall(call, history)):
            lines = "".join(f"[{each.resource.kind}] {each.name}\n" for each in kept)
            call.out(f"These resources were kept due to the resource policy:\n{lines}\n")
        call.out(f'release "{name}" uninstalled\n')


COMMAND = HelmCommand(
    "uninstall",
    "Delete a release and its objects",
    run,
    "RELEASE_NAME [...]",
    (
        *(flags.TIMEOUT, flags.WAIT, flags.NO_HOOKS, flags.DESCRIPTION),
        Flag("cascade", "What becomes of the objects' dependents.", default="background", choices=_CASCADES),
        Flag("dry-run", "Change nothing.", "bool"),
        Flag("ignore-not-found", "Succeed even if there is no such release.", "bool"),
        Flag("keep-history", "Keep the revisions, so that a rollback can bring the release back.", "bool"),
    ),
    counts=(1, None),
    arguments=("release",) * 5,
    aliases=("del", "delete", "un"),
)
