"""kubectl create poddisruptionbudget"""

import re

from playground.cluster.api.golang import quote
from playground.cluster.api.selectors import SelectorError, parse_selector
from playground.cluster.objects import Json
from playground.kubectl.command import Call, Command
from playground.kubectl.commands.create.generator import GENERATOR_FLAGS, new_object, submit
from playground.kubectl.errors import KubectlError
from playground.kubectl.flags import Flag

AMOUNT = re.compile(r"[0-9]+%?")


def run(call: Call) -> None:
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
        "selector": _selector(call.flags["selector"]),
    }
    submit(call, budget, failure="failed to create poddisruptionbudgets")


def _int_or_string(amount: str) -> int | str:
    return int(amount) if amount.isdigit() and float(amount) < 2**31 else amount


def _selector(text: str) -> Json:
    try:
        selector = parse_selector(text)
    except SelectorError as error:
        raise KubectlError(f'couldn\'t parse the selector string "{text}": {error}') from None
    if found := re.search("!=|[<>]", text):
        operator = {">": "gt", "<": "lt"}.get(found[0], found[0])
        problem = "is not a valid label selector operator" if operator == "!=" else "isn't supported in label selectors"
        raise KubectlError(f"{quote(operator)} {problem}")
    selector.get("matchExpressions", []).sort(key=lambda requirement: requirement["key"])
    return selector


COMMAND = Command(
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
