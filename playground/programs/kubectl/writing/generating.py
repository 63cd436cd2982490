"""Reading the flags of the verbs that generate or set fields: labels, selectors, amounts, ports and overrides."""

import re

from playground.machinery.go.golang import quote
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.manifests.json import load_json
from playground.machinery.objects import Json
from playground.machinery.patching.patches import PatchType
from playground.machinery.quantity import QuantityError, canonical
from playground.machinery.selectors import SelectorError, parse_selector
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.writing.local_patch import patch_locally
from playground.programs.kubectl.writing.typed import as_typed

OVERRIDE_TYPES = ("json", "merge", "strategic")
OVERRIDE_FLAGS = (
    Flag("override-type", "How --overrides is applied.", default="merge", choices=OVERRIDE_TYPES),
    Flag("overrides", "A patch in JSON for the generated object."),
)


def parse_labels(text: str) -> dict[str, str]:
    labels = {}
    for pair in text.split(",") if text else ():
        if pair.count("=") != 1:
            raise KubectlError(f"unexpected label spec: {pair}")
        key, value = pair.split("=")
        if not key:
            raise KubectlError("unexpected empty label key")
        labels[key] = value
    return labels


def parse_label_selector(text: str) -> Json:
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


def parse_amounts(text: str) -> dict[str, str]:
    amounts = {}
    for pair in text.split(",") if text else ():
        if pair.count("=") != 1:
            raise KubectlError(f"Invalid argument syntax {pair}, expected <resource>=<value>")
        name, amount = pair.split("=")
        try:
            amounts[name] = canonical(amount)
        except QuantityError as error:
            raise KubectlError(str(error)) from None
    return amounts


def port_or_name(text: str) -> int | str:
    return (int(text) + 2**31) % 2**32 - 2**31 if re.fullmatch(r"[-+]?[0-9]{1,18}", text) else text


def parse_port(text: str) -> int:
    if isinstance(port := port_or_name(text), str):
        raise KubectlError(f"strconv.Atoi: parsing {quote(text)}: invalid syntax")
    return port


def overridden(call: KubectlCall, obj: Json) -> Json:
    """An object of the core group, after `--overrides`."""
    if not call.flags["overrides"]:
        return obj
    patch_type: PatchType = call.flags["override-type"] or "merge"
    if patch_type not in OVERRIDE_TYPES:
        raise KubectlError(f"invalid override type: {patch_type}")
    try:
        patch = load_json(call.flags["overrides"], call.context.limits)
    except ManifestSyntaxError as error:
        patch = error
    patched = patch_locally(call, obj, patch, patch_type)
    api_version, kind = patched.get("apiVersion"), patched.get("kind")
    if (api_version, kind) != ("v1", obj["kind"]):
        raise KubectlError(
            f"no kind {quote(str(kind))} is registered for version {quote(str(api_version))} "
            'in scheme "pkg/scheme/scheme.go:28"'
        )
    return as_typed(call.discovery, patched)
