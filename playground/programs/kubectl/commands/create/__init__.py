"""kubectl create, from manifests or by a generator."""

from playground.machinery.errors import StatusError
from playground.programs.kubectl import raw, shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create import (
    config_map,
    deployment,
    ingress,
    job,
    namespace,
    pod_disruption_budget,
    priority_class,
    quota,
    role,
    role_binding,
    secret,
    service,
    service_account,
    token,
)
from playground.programs.kubectl.errors import KubectlError, with_source
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.selecting.selection import Target, select
from playground.programs.kubectl.writing.last_applied import SAVE_CONFIG, with_last_applied
from playground.programs.kubectl.writing.manifest_input import refuse_arguments, require_files


def run(call: KubectlCall) -> None:
    if call.flags["raw"]:
        raw.send(call, "POST")
        return
    refuse_arguments(call)
    require_files(call)
    printer = Printer(call)
    selection = select(call, fetch=False)

    def create(target: Target) -> None:
        obj = with_last_applied(target.obj) if call.flags["save-config"] else target.obj
        call.record(obj)
        if call.dry_run != "client":
            try:
                obj = call.client.create(
                    target.kind, target.namespace, obj, dry_run=bool(call.dry_run), validation=call.validation
                )
            except StatusError as error:
                raise with_source("creating", target.source, error) from None
        printer.print(obj, "created")

    selection.visit(create)
    if not selection.found:
        raise KubectlError("no objects passed to create")


COMMAND = KubectlCommand(
    "create",
    "Create objects from manifests, or generate one",
    run,
    usage="-f FILENAME",
    description="Manifests may be YAML or JSON. Unlike apply, create fails for an object that exists already.",
    examples=[
        ("Create what a manifest describes", "kubectl create -f pod.yaml"),
        ("Have the server check a manifest, and create nothing", "kubectl create -f pod.yaml --dry-run=server"),
        ("Generate a manifest to start from", "kubectl create deployment web --image=nginx --dry-run=client -o yaml"),
    ],
    flags=[
        *shared_flags.FILE_FLAGS,
        *OUTPUT_FLAGS,
        shared_flags.DRY_RUN,
        shared_flags.RECORD,
        shared_flags.SELECTOR,
        shared_flags.VALIDATE,
        shared_flags.field_manager("kubectl-create"),
        SAVE_CONFIG,
        Flag("edit", "Open the manifests in an editor first.", "bool", simulated=False),
        Flag("raw", "Send a POST request to this path."),
        Flag("windows-line-endings", "With --edit, end lines as Windows does.", "bool"),
    ],
    subcommands=[
        role.CLUSTER_ROLE,
        role_binding.CLUSTER_ROLE_BINDING,
        config_map.COMMAND,
        job.CRON_JOB,
        deployment.COMMAND,
        ingress.COMMAND,
        job.JOB,
        namespace.COMMAND,
        pod_disruption_budget.COMMAND,
        priority_class.COMMAND,
        quota.COMMAND,
        role.ROLE,
        role_binding.ROLE_BINDING,
        secret.COMMAND,
        service.COMMAND,
        service_account.COMMAND,
        token.COMMAND,
    ],
)
