"""What the generators share: one name in, one object out."""

from playground.machinery.errors import StatusError
from playground.machinery.objects import Json
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.writing.last_applied import SAVE_CONFIG, with_typed_last_applied
from playground.programs.kubectl.writing.typed import as_typed

GENERATOR_FLAGS = (
    *OUTPUT_FLAGS,
    shared_flags.DRY_RUN,
    shared_flags.VALIDATE,
    shared_flags.field_manager("kubectl-create"),
    SAVE_CONFIG,
)
# The other generators leave an empty name to the server.
_NAME_CHECKED = (
    "ClusterRole", "ConfigMap", "Namespace", "ResourceQuota", "Role", "RoleBinding", "Secret", "ServiceAccount",
)  # fmt: skip


def new_object(call: KubectlCall, kind: str) -> Json:
    """An object with the name from the command line. It names a namespace only if `--namespace` does."""
    count = len(call.args) if call.dash is None else call.dash
    if count != 1:
        raise call.usage_error(f"exactly one NAME is required, got {count}")
    if not call.args[0] and kind in _NAME_CHECKED:
        raise KubectlError("name must be specified")
    resource = call.discovery.resource_of(kind)
    metadata = {"name": call.args[0]}
    if resource.namespaced and call.flags["namespace"]:
        metadata["namespace"] = call.namespace
    return {"kind": kind, "apiVersion": resource.api_version, "metadata": metadata}


def submit(
    call: KubectlCall, obj: Json, *, failure: str = "", separator: str = ": ", may_save_config: bool = True
) -> None:
    """Create and print the object. `failure` goes before the server's message, which then counts as kubectl's."""
    printer, validation = Printer(call), call.validation
    obj = as_typed(
        call.discovery, with_typed_last_applied(call, obj) if call.flags["save-config"] and may_save_config else obj
    )
    if call.dry_run != "client":
        namespace = call.namespace if call.discovery.resource_of(obj["kind"]).namespaced else ""
        try:
            obj = call.client.create(obj["kind"], namespace, obj, dry_run=bool(call.dry_run), validation=validation)
        except StatusError as error:
            if not failure:
                raise
            raise KubectlError(f"{failure}{separator}{error.message}") from None
    printer.print(as_typed(call.discovery, obj), "created", typed=True)
