"""What the subcommands of set share: changing the pod spec inside each object, and sending the difference."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from playground.machinery.core.pod_spec import pod_template_of
from playground.machinery.errors import StatusError
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, clone, dig, kind_id
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError, prefixed, raise_all
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.selecting.resource_types import schema_for
from playground.programs.kubectl.selecting.selection import Target
from playground.programs.kubectl.writing.manifest_input import refuse_local_server_dry_run
from playground.programs.kubectl.writing.patch_maker import two_way_patch
from playground.programs.kubectl.writing.typed import as_typed

FLAGS = (
    *shared_flags.FILE_FLAGS,
    *OUTPUT_FLAGS,
    shared_flags.ALL,
    shared_flags.DRY_RUN,
    shared_flags.LOCAL,
    shared_flags.field_manager("kubectl-set"),
)
TYPES = ("cronjob", "daemonset", "deployment", "job", "pod", "replicaset", "statefulset")

Change = Callable[[Target, Json], list[Exception] | None]
"""Changes a pod spec in place. It raises to leave the object alone, and returns the errors that allow going on."""


def check_flags(call: KubectlCall) -> None:
    refuse_local_server_dry_run(call)
    if call.flags["all"] and call.flags.get("selector"):
        raise KubectlError("cannot set --all and --selector at the same time")


def pod_spec_of(obj: Json) -> Json:
    spec: Json | None = obj["spec"] if kind_id(obj) == "Pod" else dig(pod_template_of(obj), "spec")
    if spec is None:
        raise KubectlError(f"the object is not a pod or does not have a pod template: *v1.{obj['kind']}")
    return spec


def matches_pattern(name: str, pattern: str) -> bool:
    """Only `*` is special."""
    return fnmatchcase(name, re.sub(r"[?[]", r"[\g<0>]", pattern))


def change_all(
    call: KubectlCall,
    targets: list[Target],
    change: Change,
    operation: str,
    failure: str,
    *,
    report_unchanged: bool = False,
) -> None:
    printer = Printer(call)
    errors: list[Exception] = []
    for target in targets:
        try:
            before = as_typed(call.discovery, target.obj)
        except KubectlError as error:
            raise prefixed(f"unable to decode {quote(target.source)}: ", error) from None
        after = clone(before)
        try:
            errors += change(target, pod_spec_of(after)) or []
        except KubectlError as error:
            errors.append(KubectlError(f"error: {target.resource.plural}/{target.name} {error}\n"))
            continue
        if "record" in call.flags.declared:
            call.record(after)
        after = as_typed(call.discovery, after)
        patch = two_way_patch(schema_for(call.discovery, before), before, after)
        if not patch and not report_unchanged:
            continue
        if not call.flags["local"] and call.dry_run != "client":
            address = target.kind, target.namespace, target.name
            try:
                after = call.client.patch(*address, patch, "strategic", dry_run=bool(call.dry_run))
            except StatusError as error:
                errors.append(KubectlError(f"{failure} {error.message}"))
                continue
        printer.print(as_typed(call.discovery, after), operation, typed=True)
    raise_all(errors)
