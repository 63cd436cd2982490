"""`helm rollback`."""

import re

from playground.machinery.go.golang import quote
from playground.programs.helm import flags
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.deploying import dry_run_of
from playground.programs.helm.errors import HelmError
from playground.programs.helm.releases.changes import roll_back
from playground.programs.helm.releases.storage import Storage


def run(call: HelmCall) -> None:
    name, text = [*call.args, "0"][:2]
    if not re.fullmatch(r"[-+]?[0-9]{1,18}", text):
        raise HelmError(f"could not convert revision to a number: strconv.Atoi: parsing {quote(text)}: invalid syntax")
    if int(text) < 0:
        raise HelmError("invalid release revision")
    dry_run, storage = dry_run_of(call), Storage(call)
    current = storage.revision(name, asker="prepareRollback")
    number = int(text) or current.revision - 1
    if not (earlier := next((each for each in storage.history(name) if each.revision == number), None)):
        raise HelmError(f"release has no {number} version")
    if not dry_run:
        roll_back(call, current, earlier)
    call.out("Rollback was a success! Happy Helming!\n")


COMMAND = HelmCommand(
    "rollback",
    "Return a release to an earlier revision, by default the one before",
    run,
    "<RELEASE> [REVISION]",
    (*flags.DEPLOYING, *flags.REDEPLOYING),
    counts=(1, None),
    arguments=("release",),
)
