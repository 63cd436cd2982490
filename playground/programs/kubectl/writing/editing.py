"""The round trip through an editor, repeated for as long as the text is faulty and keeps changing."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, NoReturn

from playground.machinery.errors import Invalid, NotFound, StatusError
from playground.machinery.go.golang import quote
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.manifests.yaml import ManifestSyntaxError, load_value
from playground.machinery.objects import Json, dig, namespace_of
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.context import Suspend
from playground.programs.kubectl.errors import Aggregate, KubectlError, file_error
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.json import to_json
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS
from playground.programs.kubectl.selecting.manifest_files import Manifest, decode_manifests, type_problem
from playground.programs.kubectl.selecting.resource_types import resource_for_manifest
from playground.programs.kubectl.selecting.selection import Target, namespace_mismatch
from playground.programs.kubectl.writing.scratch import scratch_number

FLAGS = (
    *shared_flags.FILE_FLAGS,
    *OUTPUT_FLAGS,
    shared_flags.RECORD,
    shared_flags.VALIDATE,
    Flag("windows-line-endings", "End lines as Windows does.", "bool"),
)

Save = Callable[[Target, list[Json]], None]
"""Sends one edited object to the server, given all the objects as they were before."""


@dataclass
class _Edit:
    originals: list[Json]
    header: str
    file_name: str = ""
    faulty_text: str | None = None
    """What the editor was reopened with, if it was."""


def check_format(call: KubectlCall) -> None:
    if (output := call.flags["output"]) not in ("", "json", "yaml"):
        raise KubectlError(
            f"unable to match a printer suitable for the output format {quote(output)}, allowed formats are: json,yaml"
        )


def begin(call: KubectlCall, objects: list[Json], header: str) -> NoReturn:
    edit = _Edit(objects, header)
    _open(call, edit, [], (to_json if call.flags["output"] == "json" else to_yaml)(_document(objects)))


def resume(call: KubectlCall, state: Json, text: str | None, save: Save) -> int:
    edit = _Edit(**state)
    if text is None:
        env = call.context.env
        raise KubectlError(
            f"there was a problem with the editor {quote(env.get('KUBE_EDITOR') or env.get('EDITOR', 'vi'))}"
        )
    content = _content(call, text)
    if edit.faulty_text is not None and content == _content(call, edit.faulty_text):
        raise _keeping_file(call, edit, text, KubectlError("Edit cancelled, no valid changes were saved."))
    if call.validation != "Ignore" and (problem := _validation_problem(call, text)):
        cause = f'<nil>: Invalid value: "The edited file failed validation": {problem}'
        _reopen(call, edit, text, [_report_invalid(call, _subject(call, edit.originals[0]), [cause])])
    if content == _document(edit.originals) or not _without_comments(text).strip():
        call.context.files.remove(edit.file_name)
        call.err(
            f"Edit cancelled, {'no changes made' if _without_comments(text).strip() else 'saved file was empty'}.\n"
        )
        return 0
    decoded = list(decode_manifests(call, text.encode(), "edited-file", validate=False))
    if errors := [each for each in decoded if isinstance(each, Exception)]:
        _reopen(call, edit, text, [f"The edited file had a syntax error: {Aggregate(errors)}"])
    try:
        targets = [_target(call, each) for each in decoded if isinstance(each, Manifest)]
        return _save_all(call, edit, text, targets, save)
    except KubectlError as error:
        raise _keeping_file(call, edit, text, error) from None


def _document(objects: list[Json]) -> Json:
    return objects[0] if len(objects) == 1 else {"apiVersion": "v1", "items": objects, "kind": "List", "metadata": {}}


def _open(call: KubectlCall, edit: _Edit, reasons: list[str], body: str) -> NoReturn:
    extension = call.flags["output"] or "yaml"
    comments = "".join("# " + re.sub(r"\n(?=[^\n#])", "\n# ", reason) + "\n#\n" for reason in reasons)
    text = body if extension == "json" else edit.header + comments + body
    if call.flags["windows-line-endings"]:
        text = text.replace("\r\n", "\n").replace("\n", "\r\n")
    edit.file_name = edit.file_name or f"/tmp/kubectl-edit-{scratch_number(call, text)}.{extension}"
    _store(call, edit, text)
    raise Suspend("edit", asdict(edit), edit.file_name, text)


def _store(call: KubectlCall, edit: _Edit, text: str) -> None:
    try:
        call.context.files.write(edit.file_name, text.encode())
    except OSError as error:
        raise file_error("open", edit.file_name, error) from None


def _reopen(call: KubectlCall, edit: _Edit, text: str, reasons: list[str]) -> NoReturn:
    edit.faulty_text = text
    _open(call, edit, reasons, _without_comments(text))


def _without_comments(text: str) -> str:
    return "\n".join(line for line in text.split("\n") if not line.lstrip().startswith("#"))


def _content(call: KubectlCall, text: str) -> Any:
    """What the text says, so that a change of layout or comments is no change."""
    try:
        return load_value(text, call.context.limits)
    except ManifestSyntaxError:
        return _without_comments(text)


def _validation_problem(call: KubectlCall, text: str) -> str:
    try:
        return type_problem(call.discovery, load_value(_without_comments(text), call.context.limits))
    except ManifestSyntaxError as error:
        return str(error)


def _target(call: KubectlCall, manifest: Manifest) -> Target:
    resource, obj, source = manifest
    namespace = ""
    if resource.namespaced:
        namespace = obj["metadata"]["namespace"] = namespace_of(obj) or call.namespace
        if namespace != call.namespace:
            raise namespace_mismatch(namespace, call.namespace)
    return Target(resource, namespace, obj["metadata"].get("name") or "", obj, source)


def _subject(call: KubectlCall, obj: Json) -> str:
    resource = resource_for_manifest(call.discovery, str(obj.get("apiVersion")), str(obj.get("kind")))
    return f"{resource.qualified_plural if resource else ''} {quote(str(dig(obj, 'metadata', 'name', default='')))}"


def _report_invalid(call: KubectlCall, subject: str, causes: list[str]) -> str:
    """Print the short form, and return the long one for the top of the file."""
    call.err(f"error: {subject} is invalid\n")
    return f"{subject} was not valid{':' if causes else ''}" + "".join(f"\n* {cause}" for cause in causes)


def _save_all(call: KubectlCall, edit: _Edit, text: str, targets: list[Target], save: Save) -> int:
    reasons: list[str] = []
    retry = missing = False
    for target in targets:
        subject = _subject(call, target.obj)
        try:
            save(target, edit.originals)
        except Invalid as error:
            causes = [f"{cause['field']}: {cause['message']}" for cause in error.details.get("causes", ())]
            reasons.append(_report_invalid(call, subject, causes))
        except NotFound:
            call.err(f"error: {subject} could not be found on the server\n")
            missing = True
        except StatusError as error:
            call.err(f"error: {subject} could not be patched: {error.message}\n")
            retry = True
    if retry or missing:
        _store(call, edit, text)
        call.err(
            f"You can run `kubectl replace -f {edit.file_name}` to try this update again.\n"
            if retry
            else f"The edits you made on deleted resources have been saved to {quote(edit.file_name)}\n"
        )
        return 1
    if reasons:
        _reopen(call, edit, text, reasons)
    call.context.files.remove(edit.file_name)
    return 0


def _keeping_file(call: KubectlCall, edit: _Edit, text: str, error: Exception) -> Exception:
    _store(call, edit, text)
    call.err(f"A copy of your changes has been stored to {quote(edit.file_name)}\n")
    return error
