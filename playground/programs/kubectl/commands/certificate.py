"""`kubectl certificate approve` and `deny`."""

from functools import partial

from playground.machinery.core.signing_requests import APPROVED, DENIED, KIND, conditions_of, has_condition
from playground.machinery.go.golang import quote
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.selecting.selection import Target, select
from playground.programs.kubectl.shared_flags import FILE_FLAGS

_TYPE = "certificatesigningrequests"


def _decide(verb: str, decision: str, opposite: str, call: KubectlCall) -> None:
    if not call.args and not call.names_files:
        raise KubectlError("one or more CSRs must be specified as <name> or -f <filename>")
    printer = Printer(call)

    def decide(target: Target) -> None:
        obj = target.obj
        if target.kind != KIND:
            raise KubectlError(
                f"can only handle certificates.k8s.io/v1 CertificateSigningRequest objects, got {target.kind}"
            )
        if has_condition(obj, opposite):
            raise KubectlError(f"certificate signing request {quote(target.name)} is already {opposite}")
        if not (is_decided := has_condition(obj, decision)) or call.flags["force"]:
            message = f"This CSR was {decision.lower()} by kubectl certificate {verb}."
            condition = {"type": decision, "status": "True", "reason": f"Kubectl{verb.title()}", "message": message}
            status = obj["status"] | {"conditions": conditions_of(obj) + [condition] * (not is_decided)}
            call.client.update(KIND, "", target.name, obj | {"status": status}, subresource="approval")
        printer.print(obj, decision.lower())

    select(call, [name if "/" in name else f"{_TYPE}/{name}" for name in call.args]).visit(decide)


def _command(verb: str, decision: str, opposite: str, summary: str, description: str) -> KubectlCommand:
    return KubectlCommand(
        verb,
        summary,
        partial(_decide, verb, decision, opposite),
        usage="(-f FILENAME | NAME)",
        description=description,
        examples=[(f"{verb.title()} the request named ann", f"kubectl certificate {verb} ann")],
        flags=(
            *FILE_FLAGS,
            *OUTPUT_FLAGS,
            Flag("force", f"Write the request even if it is {decision.lower()}.", "bool"),
        ),
    )


COMMAND = KubectlCommand(
    "certificate",
    "Approve or deny requests for certificates",
    usage="SUBCOMMAND",
    subcommands=[
        _command(
            *("approve", APPROVED, DENIED, "Let a request's signer make the certificate"),
            "Whoever has the key can then sign in under the name and groups in the request. Read it first.",
        ),
        _command("deny", DENIED, APPROVED, "Refuse a request for good", "A denied request cannot be approved later."),
    ],
)
