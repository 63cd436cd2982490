"""`kubectl config set` and `unset`: one value, named by a dotted path."""

import base64
import re
from typing import Any

from playground.machinery.go.golang import quote
from playground.machinery.go.strconv import parse_bool
from playground.programs.kubectl import kubeconfig
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.config.arguments import expect_args
from playground.programs.kubectl.errors import KubectlError, Unsimulated
from playground.programs.kubectl.flags import Flag


def set_property(call: KubectlCall) -> None:
    path, text = expect_args(call, 2)
    if not text:
        raise KubectlError("you cannot use set to unset a property")
    loaded = kubeconfig.load(call.context, call.flags)
    config = loaded.merged
    section, name, field = _split(path)
    if section == "current-context":
        config[section] = text
    elif section == "preferences" and field:
        config[section][field] = _value(call, field, bool, text)
    elif field:
        config[section].setdefault(name, {})[field] = _value(call, field, kubeconfig.FIELDS[section][field], text)
    else:
        raise KubectlError(f"can't set a map to a value: map[{' '.join(sorted(config[section]))}]")
    loaded.save()
    call.out(f"Property {quote(path)} set.\n")


def unset_property(call: KubectlCall) -> None:
    (path,) = expect_args(call, 1)
    loaded = kubeconfig.load(call.context, call.flags)
    config = loaded.merged
    section, name, field = _split(path)
    if not name:
        config[section] = "" if section == "current-context" else {}
    elif not field:
        config[section].pop(name, None)
    elif name in config[section]:
        config[section][name].pop(field, None)
    else:
        raise KubectlError(f"current map key `{name}` is invalid")
    loaded.save()
    call.out(f"Property {quote(path)} unset.\n")


def _split(path: str) -> tuple[str, str, str]:
    """The section, the entry's name, which may hold dots, and the field; each empty where the path ends before it."""
    if not path:
        raise KubectlError("you must specify a property")
    section, _, rest = path.partition(".")
    if path in ("current-context", "preferences", "preferences.colors"):
        return section, "", rest
    if section not in kubeconfig.FIELDS:
        raise KubectlError(f"unable to parse {section} after [] at api.Config")
    name, _, field = rest.rpartition(".")
    return (section, name, field) if name and field in kubeconfig.FIELDS[section] else (section, rest, "")


def _value(call: KubectlCall, field: str, expected: type, text: str) -> Any:
    if expected is bool:
        try:
            return parse_bool(text)
        except ValueError as error:
            raise KubectlError(str(error)) from None
    if expected is not str:
        raise Unsimulated(f"setting {field}")
    if not field.endswith("-data"):
        return text
    if call.flags["set-raw-bytes"]:
        return base64.b64encode(text.encode()).decode()
    if (illegal := re.search(r"[^A-Za-z0-9+/=]", text)) or len(text) % 4:
        position = illegal.start() if illegal else len(text) // 4 * 4
        raise KubectlError(f"error decoding input value: illegal base64 data at input byte {position}")
    return text


COMMANDS = (
    KubectlCommand(
        "set",
        "Set one value in the kubeconfig",
        set_property,
        usage="PROPERTY_NAME PROPERTY_VALUE",
        examples=[("Give the context dev a namespace", "kubectl config set contexts.dev.namespace shop")],
        flags=[Flag("set-raw-bytes", "Take the value of a ...-data field as it stands, and not as base64.", "bool")],
    ),
    KubectlCommand(
        "unset",
        "Remove one value from the kubeconfig",
        unset_property,
        usage="PROPERTY_NAME",
        examples=[("Take the namespace from the context dev", "kubectl config unset contexts.dev.namespace")],
    ),
)
