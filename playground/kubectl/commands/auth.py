"""`kubectl auth`."""

from playground.cluster.clock import format_timestamp
from playground.kubectl.command import Call, Command
from playground.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.kubectl.printers.tabwriter import align_table

_USERNAME = "kubernetes-admin"
_GROUPS = ("system:masters", "system:authenticated")


def whoami(call: Call) -> None:
    printer = Printer(call)
    review = {
        "apiVersion": "authentication.k8s.io/v1",
        "kind": "SelfSubjectReview",
        "metadata": {"creationTimestamp": format_timestamp(call.client.now_ms)},
        "status": {"userInfo": {"username": _USERNAME, "groups": list(_GROUPS)}},
    }
    if printer.format:
        printer.print(review, typed=True)
    else:
        call.out(align_table(f"ATTRIBUTE\tVALUE\nUsername\t{_USERNAME}\nGroups\t[{' '.join(_GROUPS)}]\n"))


COMMAND = Command(
    "auth",
    "Ask who you are and what you may do",
    usage="[flags]",
    subcommands=[
        Command("can-i", "Ask whether an action is allowed"),
        Command("reconcile", "Bring roles and their bindings in line with a manifest"),
        Command(
            "whoami",
            "Show the user and the groups that the cluster takes you for",
            whoami,
            examples=[("See who you are", "kubectl auth whoami")],
            flags=OUTPUT_FLAGS,
        ),
    ],
)
