"""JSON patch as Kubernetes' library applies it, which is laxer than RFC 6902.

A key that is missing reads as null and can be replaced, an index may be signed or padded, a negative one counts
back, and whatever comes before a path's first slash is ignored.
"""

import re
from typing import Any

from playground.machinery.errors import Invalid, NotSimulated, RequestEntityTooLarge
from playground.machinery.go.golang import marshal, quote
from playground.machinery.objects import REQUEST_BYTES, Json, clone, to_json

_MAX_OPERATIONS = 10_000
_MAX_DEPTH = 200
_INDEX = re.compile("[-+]?[0-9]{1,18}")


class Misfit(Invalid):
    """The details hold the `operation` that failed and the `object` as it then was, for kubectl's own wording."""


def apply_operations(obj: Json, operations: list[Any]) -> Json:
    """Changes the object in place, unless it is replaced whole."""
    if len(operations) > _MAX_OPERATIONS:
        raise _too_large(f"The allowed maximum operations in a JSON patch is {_MAX_OPERATIONS}, got {len(operations)}")
    copied_bytes = 0
    for operation in operations:
        try:
            if isinstance(operation, dict) and operation.get("op") == "copy":
                copied_bytes += len(to_json(_value_at(obj, operation.get("from"))))
            if copied_bytes > REQUEST_BYTES:
                # Kubernetes has the same limit, but does not say so.
                raise _too_large(f"A JSON patch may copy {REQUEST_BYTES} bytes in all")
            obj = _applied(obj, operation)
        except Misfit as misfit:
            misfit.details = {"operation": operation or {}, "object": obj}
            raise
    _check_depth(obj)
    return obj


def locate(obj: Json, path: Any) -> tuple[Any, str]:
    """The object or list that holds what the path names, and the key there."""
    if not isinstance(path, str) or "/" not in path:
        raise _misfit()
    *steps, key = (token.replace("~1", "/").replace("~0", "~") for token in path.split("/")[1:])
    parent: Any = obj
    for step in steps:
        if not isinstance(parent := _child(parent, step), dict | list):
            raise _misfit()
    return parent, key


def explain_misfit(misfit: Misfit) -> str:
    """Why an operation failed, which clients say and the server does not."""
    obj, operation = misfit.details["object"], misfit.details["operation"]
    name, path = str(operation.get("op", "unknown")), str(operation.get("path", ""))
    if name == "test":
        return f"testing value {path} failed: test failed"
    if name not in ("add", "copy", "move", "remove", "replace"):
        return f"Unexpected kind: {name}"
    try:
        holder, key = locate(obj, path)
    except Misfit:
        holder, key = None, ""
    if name == "remove" and isinstance(holder, dict):
        return f"error in remove for path: '{path}': Unable to remove nonexistent key: {key}: missing value"
    if name in ("add", "remove") and isinstance(holder, list) and _INDEX.fullmatch(key):
        return f"error in {name} for path: '{path}': Unable to access invalid index: {key}: invalid index referenced"
    if name == "replace" and isinstance(holder, list):
        return f"replace operation does not apply: doc is missing key: {path}: missing value"
    shown = path if name == "replace" else quote(path)
    return f"{name} operation does not apply: doc is missing path: {shown}: missing value"


def _applied(obj: Json, operation: Any) -> Json:
    match operation:
        case {"op": "add", "path": path}:
            _add(obj, path, operation.get("value"))
        case {"op": "remove", "path": path}:
            _remove(obj, path)
        case {"op": "replace", "path": "", "value": dict(whole)}:
            return whole
        case {"op": "replace", "path": path}:
            parent, key = locate(obj, path)
            parent[_place(parent, key)] = operation.get("value")
        case {"op": "move", "path": path, "from": source}:
            _add(obj, path, _remove(obj, source))
        case {"op": "copy", "path": path, "from": source} if source:
            _add(obj, path, clone(_value_at(obj, source)))
        case {"op": "test", "path": path} if marshal(_value_at(obj, path)) == marshal(operation.get("value")):
            pass
        case _:
            raise _misfit()
    return obj


def _value_at(obj: Json, path: Any) -> Any:
    value = obj if path == "" else _child(*locate(obj, path))
    _check_depth(value)
    return value


def _add(obj: Json, path: str, value: Any) -> None:
    parent, key = locate(obj, path)
    if isinstance(parent, dict):
        parent[key] = value
    else:
        parent.insert(len(parent) if key == "-" else _index(key, len(parent) + 1), value)


def _remove(obj: Json, path: str) -> Any:
    parent, key = locate(obj, path)
    if isinstance(parent, dict) and key not in parent:
        raise _misfit()
    return parent.pop(_place(parent, key))


def _child(parent: Any, key: str) -> Any:
    return parent.get(key) if isinstance(parent, dict) else parent[_index(key, len(parent))]


def _place(parent: Any, key: str) -> str | int:
    return key if isinstance(parent, dict) else _index(key, len(parent))


def _index(key: str, length: int) -> int:
    if not (_INDEX.fullmatch(key) and -length <= int(key) < length):
        raise _misfit()
    return int(key) % length


def _check_depth(value: Any) -> None:
    """Each operation's own value is shallow, but may be put inside that of the one before."""
    level = [value]
    for _ in range(_MAX_DEPTH):
        inside = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [item for items in inside for item in items]):
            return
    raise NotSimulated(f"an object nested more than {_MAX_DEPTH} levels deep is not simulated here")


def _too_large(why: str) -> RequestEntityTooLarge:
    return RequestEntityTooLarge(f"Request entity too large: {why}")


def _misfit() -> Misfit:
    return Misfit("the server rejected our request due to an error in our request")
