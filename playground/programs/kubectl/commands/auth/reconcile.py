"""`kubectl auth reconcile`"""

from collections.abc import Sequence
from contextlib import suppress

from playground.machinery.core.well_known import RBAC_GROUP
from playground.machinery.errors import AlreadyExists, Forbidden, NotFound
from playground.machinery.go.golang import format_value
from playground.machinery.objects import Json, annotations_of, dig, labels_of, name_of, namespace_of
from playground.machinery.policy_rules import as_rule, not_covered
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import FAILURES, KubectlError, raise_all
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.selecting.manifest_files import read_manifests
from playground.programs.kubectl.writing.manifest_input import require_files
from playground.programs.kubectl.writing.typed import as_typed

_AUTO_UPDATE = "rbac.authorization.kubernetes.io/autoupdate"
_RULE = {
    "verbs": "Verbs",
    "apiGroups": "APIGroups",
    "resources": "Resources",
    "resourceNames": "ResourceNames",
    "nonResourceURLs": "NonResourceURLs",
}
_SUBJECT = {"kind": "Kind", "apiGroup": "APIGroup", "name": "Name", "namespace": "Namespace"}


def run(call: KubectlCall) -> None:
    require_files(call)
    if call.args:
        raise KubectlError("no arguments are allowed")
    if call.dry_run == "server":
        raise KubectlError("--dry-run=server for command reconcile is not supported yet")
    printer = Printer(call)
    errors: list[Exception] = []
    for manifest in read_manifests(call)[0]:
        if isinstance(manifest, Exception):
            errors.append(manifest)
        elif manifest.resource.group == RBAC_GROUP:
            try:
                _reconcile(call, printer, as_typed(call.discovery, manifest.obj))
            except FAILURES as error:
                errors.append(error)
    raise_all(errors)


def _reconcile(call: KubectlCall, printer: Printer, wanted: Json) -> None:
    if not wanted["metadata"].get("name"):
        raise KubectlError("resource name may not be empty")
    field = "subjects" if "roleRef" in wanted else "rules"
    try:
        found = call.client.get(wanted["kind"], namespace_of(wanted), name_of(wanted))
    except NotFound:
        found = None
    result, missing, extra = wanted, wanted.get(field) or [], list[Json]()
    if found is None:
        operation = "create"
    elif found.get("roleRef") != wanted.get("roleRef"):
        operation, missing = "recreate", []
    else:
        missing, extra = _lacking(found, wanted, field), _lacking(wanted, found, field)
        extra = extra if call.flags[f"remove-extra-{'permissions' if field == 'rules' else field}"] else []
        result = _merged(found, wanted, field, missing, extra)
        operation = "" if result == found else "update"
    is_protected = dig(found, "metadata", "annotations", _AUTO_UPDATE) == "false"
    if operation and not is_protected and not call.dry_run:
        result = _write(call, operation, result)
    printer.print(as_typed(call.discovery, result), "reconciled", typed=True)
    if operation:
        call.err(f"\treconciliation {'opted out, but is required' if is_protected else 'required'} {operation}\n")
        _report(call, f"missing {field} added", missing)
        _report(call, f"extra {field} removed", extra)


def _lacking(holder: Json, other: Json, field: str) -> list[Json]:
    held, asked = holder.get(field) or [], other.get(field) or []
    return list(map(as_rule, not_covered(held, asked))) if field == "rules" else [s for s in asked if s not in held]


def _merged(found: Json, wanted: Json, field: str, missing: list[Json], extra: list[Json]) -> Json:
    kept = {
        "labels": labels_of(wanted) | labels_of(found),
        "annotations": annotations_of(wanted) | annotations_of(found),
    }
    result = found | {"metadata": found["metadata"] | {key: values for key, values in kept.items() if values}}
    if extra or missing:
        result[field] = wanted.get(field) if extra else [*(found.get(field) or ()), *missing]
    selectors = [dig(each, "aggregationRule", "clusterRoleSelectors", default=[]) for each in (found, wanted)]
    if added := [each for each in selectors[1] if each not in selectors[0]]:
        result["aggregationRule"] = {"clusterRoleSelectors": [*selectors[0], *added]}
    return result


def _write(call: KubectlCall, operation: str, obj: Json) -> Json:
    client, kind, namespace = call.client, obj["kind"], namespace_of(obj)
    if operation == "update":
        return client.update(kind, namespace, name_of(obj), obj)
    if operation == "recreate":
        client.delete(kind, namespace, name_of(obj))
    elif not kind.startswith("Cluster"):
        if not namespace:
            raise KubectlError("resource name may not be empty")
        with suppress(AlreadyExists, Forbidden):
            client.create("Namespace", "", {"metadata": {"name": namespace}})
    return client.create(kind, namespace, obj)


def _report(call: KubectlCall, title: str, items: Sequence[Json]) -> None:
    if items:
        call.err(f"\t{title}:\n")
    for item in items:
        titles, absent = (_SUBJECT, "") if "kind" in item else (_RULE, "[]")
        fields = (f"{name}:{format_value(item.get(key) or absent)}" for key, name in titles.items())
        call.err(f"\t\t{{{' '.join(fields)}}}\n")


COMMAND = KubectlCommand(
    "reconcile",
    "Bring roles and their bindings in line with a manifest",
    run,
    usage="-f FILENAME",
    description="What is missing is added, and a binding to another role is made anew. Nothing else is taken away.",
    examples=[("Add the permissions that a manifest lists", "kubectl auth reconcile -f rbac.yaml")],
    flags=[
        *shared_flags.FILE_FLAGS,
        *OUTPUT_FLAGS,
        shared_flags.DRY_RUN,
        Flag("remove-extra-permissions", "Also remove the rules that the manifest lacks.", "bool"),
        Flag("remove-extra-subjects", "Also remove the subjects that the manifest lacks.", "bool"),
    ],
)
