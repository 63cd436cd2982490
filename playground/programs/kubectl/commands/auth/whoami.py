"""`kubectl auth whoami`"""

from playground.machinery.clock import format_timestamp
from playground.machinery.errors import Forbidden
from playground.machinery.go.golang import format_value
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.printers.tabwriter import format_table


def run(call: KubectlCall) -> None:
    printer = Printer(call)
    try:
        call.client.authorize("create", "SelfSubjectReview", "")
    except Forbidden:
        raise KubectlError(
            "the selfsubjectreviews API is not enabled in the cluster or you do not have permission to call it"
        ) from None
    user = call.client.user
    if printer.format:
        review = {
            "apiVersion": "authentication.k8s.io/v1",
            "kind": "SelfSubjectReview",
            "metadata": {"creationTimestamp": format_timestamp(call.client.now_ms)},
            "status": {"userInfo": user.info},
        }
        printer.print(review, typed=True)
        return
    rows = {"ATTRIBUTE": "VALUE", "Username": user.name, "UID": user.uid, "Groups": list(user.groups)}
    rows |= {f"Extra: {key}": values for key, values in sorted(user.extra.items())}
    call.out(format_table((title, format_value(value)) for title, value in rows.items() if value))


COMMAND = KubectlCommand(
    "whoami",
    "Show the user and the groups that the cluster takes you for",
    run,
    examples=[("See who you are", "kubectl auth whoami")],
    flags=OUTPUT_FLAGS,
)
