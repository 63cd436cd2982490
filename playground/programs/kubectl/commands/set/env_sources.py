"""Variables whose values come from elsewhere: making them for `set env --from`, and reading them for `--resolve`."""

import math
import re

from playground.machinery.core.secrets import contents_of
from playground.machinery.objects import Json, dig
from playground.machinery.quantity import parse_quantity
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.selecting.selection import Target, select

_REFERENCES = {"ConfigMap": "configMapKeyRef", "Secret": "secretKeyRef"}
_FIELD = re.compile(r"metadata\.(?:(name|namespace|uid)|(labels|annotations)\['(.*)'\])")


def imported_variables(call: KubectlCall) -> list[Json]:
    variables = []
    for source in select(call, [call.flags["from"]]).require():
        if source.kind not in _REFERENCES:
            raise KubectlError("unsupported resource specified in --from")
        for key in source.obj.get("data", ()):
            if key in (call.flags["keys"] or [key]):
                name = re.sub("[^a-zA-Z0-9_]", "_", key).upper()
                if name != key:
                    call.warn(f"key {key} transferred to {name}")
                reference = {_REFERENCES[source.kind]: {"name": source.name, "key": key}}
                variables.append({"name": name, "valueFrom": reference})
    return variables


def resolve(call: KubectlCall, target: Target, container: Json, source: Json) -> str:
    for kind, field in _REFERENCES.items():
        if reference := source.get(field):
            name, key = reference.get("name", ""), reference["key"]
            contents = contents_of(call.client.get(kind, call.namespace, name))
            if key not in contents:
                raise KubectlError(f"key {key} not found in {'secret' if kind == 'Secret' else 'config map'} {name}")
            return contents[key].decode(errors="replace")
    if reference := source.get("resourceFieldRef"):
        amount = parse_quantity(dig(container, "resources", *reference["resource"].split(".", 1), default=0))
        return str(math.ceil(amount / (parse_quantity(reference.get("divisor", 0)) or 1)))
    path = dig(source, "fieldRef", "fieldPath", default="")
    if not (found := _FIELD.fullmatch(path)):
        raise KubectlError(f"unsupported fieldPath: {path}")
    return str(dig(target.obj, "metadata", *filter(None, found.groups()), default=""))
