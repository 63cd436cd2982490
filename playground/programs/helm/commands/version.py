"""`helm version`."""

from playground.machinery.go.golang import quote
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.data import Struct
from playground.programs.helm.templates.engine import Engine, Surroundings
from playground.programs.helm.templates.objects import HELM_VERSION
from playground.programs.kubectl.flags import Flag


def run(call: HelmCall) -> None:
    if template := call.flags["template"]:
        engine = Engine(Surroundings(call.limits, call.now_ms, call.dice, call.err))
        call.out(engine.render_text("_", template, Struct(HELM_VERSION)))
    elif call.flags["short"]:
        call.out(f"{HELM_VERSION['Version']}+g{HELM_VERSION['GitCommit'][:7]}\n")
    else:
        call.out(f"version.BuildInfo{{{', '.join(f'{key}:{quote(text)}' for key, text in HELM_VERSION.items())}}}\n")


COMMAND = HelmCommand(
    "version",
    "Print helm's version",
    run,
    flags=(Flag("short", "Print only the number.", "bool"), Flag("template", "A Go template, as in {{.Version}}.")),
    counts=(0, 0),
)
