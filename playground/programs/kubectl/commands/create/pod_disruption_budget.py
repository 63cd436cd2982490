"""kubectl create poddisruptionbudget"""

import re

from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create.generator import GENERATOR_FLAGS, new_object, submit
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.writing.generating import parse_label_selector

AMOUNT = re.compile(r"[0-9]+%?")


def run(call: KubectlCall) -> None:
    budget = new_object(call, "PodDisruptionBudget")
    least, most = call.flags["min-available"], call.flags["max-unavailable"]
    if not call.flags["selector"]:
        raise KubectlError("a selector must be specified")
    if not least and not most:
        raise KubectlError("one of min-available or max-unavailable must be specified")
    if least and most:
        raise KubectlError("min-available and max-unavailable cannot be both specified")
    amount = least or most
    if not AMOUNT.fullmatch(amount):
        raise KubectlError(f"invalid format specified for {'min-available' if least else 'max-unavailable'}")
    budget["spec"] = {
        "minAvailable" if least else "maxUnavailable": _int_or_string(amount),
        "selector": parse_label_selector(call.flags["selector"]),
    }
    submit(call, budget, failure="failed to create poddisruptionbudgets")


def _int_or_string(amount: str) -> int | str:
    return int(amount) if amount.isdigit() and float(amount) < 2**31 else amount


COMMAND = KubectlCommand(
    "poddisruptionbudget",
    "Create a PodDisruptionBudget, which limits evictions",
    run,
    usage="NAME --selector=SELECTOR --min-available=N [--dry-run=server|client|none]",
    examples=[
        ("Keep two web pods running through a drain", "kubectl create pdb web --selector=app=web --min-available=2"),
        ("Let a quarter of them go at a time", "kubectl create pdb web --selector=app=web --max-unavailable=25%"),
    ],
    flags=[
        *GENERATOR_FLAGS,
        Flag("max-unavailable", "How many of the pods, or what percentage, may be missing."),
        Flag("min-available", "How many of the pods, or what percentage, must remain."),
        Flag("selector", "The labels of the pods to protect."),
    ],
    aliases=["pdb"],
)
