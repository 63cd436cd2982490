"""kubectl patch"""

from typing import Any

from playground.machinery.errors import BadRequest, UnsupportedMediaType
from playground.machinery.go.golang import quote
from playground.machinery.manifests.yaml import ManifestSyntaxError, load_value, looks_like_json
from playground.machinery.objects import Json
from playground.machinery.patching.patches import PatchType
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError, file_error
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer, reference
from playground.programs.kubectl.selecting.selection import Target, select
from playground.programs.kubectl.writing.local_patch import patch_locally
from playground.programs.kubectl.writing.manifest_input import refuse_local_server_dry_run
from playground.programs.kubectl.writing.recording import record_afterwards

PATCH_TYPES = ("json", "merge", "strategic")


def run(call: KubectlCall) -> None:
    flags = call.flags
    printer = Printer(call)
    _check(call)
    patch_type: PatchType = flags["type"].lower() or "strategic"
    patch = _read_patch(call)
    local = flags["local"] or call.dry_run == "client"
    selection = select(call, call.args)

    def change(target: Target) -> None:
        before = target.obj
        if flags["subresource"] and not flags["local"]:
            before = call.client.get(target.kind, target.namespace, target.name, subresource=flags["subresource"])
        after = patch_locally(call, before, patch, patch_type) if local else _send(call, target, patch, patch_type)
        unchanged = after == before
        if not local and not call.dry_run:
            after = record_afterwards(call, target) or after
        if printer.format:
            Printer(call).print(after)
        else:
            # Alone among the verbs, patch does not mention a dry run.
            call.out(f"{reference(after)} patched{' (no change)' if unchanged else ''}\n")

    selection.visit(change)
    if not selection.found:
        raise KubectlError("no objects passed to patch")


def _check(call: KubectlCall) -> None:
    flags = call.flags
    if flags["patch"] and flags["patch-file"]:
        raise KubectlError("cannot specify --patch and --patch-file together")
    if not flags["patch"] and not flags["patch-file"]:
        raise KubectlError("must specify --patch or --patch-file containing the contents of the patch")
    if flags["local"] and call.args:
        raise KubectlError("cannot specify --local and server resources")
    refuse_local_server_dry_run(call)
    if flags["type"].lower() not in ("", *PATCH_TYPES):
        raise KubectlError(f"--type must be one of [{' '.join(PATCH_TYPES)}], not {quote(flags['type'])}")


def _read_patch(call: KubectlCall) -> Any:
    """The patch; or, for broken JSON, the error, since kubectl sends that unread and the server complains."""
    text, path = call.flags["patch"], call.flags["patch-file"]
    if path:
        try:
            text = (
                call.context.stdin if path == "/dev/stdin" else call.context.files.read(path).decode(errors="replace")
            )
        except OSError as error:
            raise file_error("unable to read patch file: open", path, error) from None
    try:
        return load_value(text, call.context.limits)
    except ManifestSyntaxError as error:
        if looks_like_json(text):
            return error
        raise KubectlError(f"unable to parse {quote(text)}: {error}") from None


def _send(call: KubectlCall, target: Target, patch: Any, patch_type: PatchType) -> Json:
    if isinstance(patch, ManifestSyntaxError):
        raise BadRequest(str(patch) if patch_type == "strategic" else f"error decoding patch: {patch}")
    address = target.kind, target.namespace, target.name
    dry_run = bool(call.dry_run)
    try:
        return call.client.patch(*address, patch, patch_type, subresource=call.flags["subresource"], dry_run=dry_run)
    except UnsupportedMediaType as error:
        subject = f"{target.resource.api_version}, Kind={target.resource.kind}"
        raise KubectlError(f"application/strategic-merge-patch+json is not supported by {subject}: {error}") from None


COMMAND = KubectlCommand(
    "patch",
    "Change some fields of an object",
    run,
    usage="(-f FILENAME | TYPE NAME) [-p PATCH|--patch-file FILE]",
    description="A patch is JSON or YAML. A strategic patch merges lists such as containers by name, a merge patch "
    "replaces lists whole, and in both null removes a field. A json patch is a list of operations on paths.",
    examples=[
        ("Change the number of replicas", """kubectl patch deployment web -p '{"spec":{"replicas":3}}'"""),
        ("Remove a label", """kubectl patch pod web -p '{"metadata":{"labels":{"tier":null}}}'"""),
        (
            "Change the first container's image",
            "kubectl patch pod web --type=json "
            """-p '[{"op":"replace","path":"/spec/containers/0/image","value":"nginx:1.28"}]'""",
        ),
        ("Read the patch from a file", "kubectl patch deployment web --patch-file change.yaml"),
    ],
    flags=[
        *shared_flags.FILE_FLAGS,
        *OUTPUT_FLAGS,
        shared_flags.DRY_RUN,
        shared_flags.LOCAL,
        shared_flags.RECORD,
        shared_flags.field_manager("kubectl-patch"),
        Flag("patch", "The patch.", short="p"),
        Flag("patch-file", "A file that holds the patch."),
        Flag("subresource", "Patch this subresource, such as status.", choices=("resize", "scale", "status")),
        Flag("type", "The kind of patch: strategic, merge or json.", default="strategic", choices=PATCH_TYPES),
    ],
    completes="objects",
)
