"""The most that a call can cost, by cel-go's and Kubernetes' estimates."""

import math
from collections.abc import Sequence

from playground.machinery.cel.types import CelType

_READS_ITS_TEXT = (
    *("url", "isURL", "quantity", "isQuantity", "ip", "isIP", "cidr", "isCIDR", "semver", "isSemver", "bytes"),
    *("lowerAscii", "upperAscii", "substring", "trim", "format"),
)
_COMPARISONS = ("_<_", "_<=_", "_>_", "_>=_")
LOOP_COSTS = {"all": 3, "exists": 4, "exists_one": 2, "existsOne": 2, "filter": 13}
"""What a macro adds for each item. Any other builds a list, for 12."""


def call_cost(name: str, args: Sequence[CelType], result: CelType) -> tuple[int, CelType]:
    """Without the cost of the arguments. The result comes back with its size, where that follows from theirs."""
    if not args:
        return 1, result
    first, last = args[0], args[-1]
    is_text = any(each.name in ("string", "bytes") for each in args) or all(each.name == "dyn" for each in args)
    if name in ("_&&_", "_||_"):
        return 0, result
    if name == "_?_:_":
        return 0, result.sized(max(args[1].size, last.size))
    if name == "_+_" and (is_text or first.name == "list"):
        size = first.size + last.size
        return _reading(size) if is_text else 1, result.sized(size)
    if name in ("_==_", "_!=_") or (name in _COMPARISONS and is_text):
        return _reading(min(first.size, last.size)), result
    if name == "@in" and last.name == "list":
        return last.size, result
    if name in ("startsWith", "endsWith"):
        return _reading(last.size), result
    if name == "contains":
        return _reading(first.size) * _reading(last.size), result
    if name in ("matches", "find", "findAll"):
        cost = _reading(first.size + 1) * math.ceil(args[1].size / 4)
        return cost, result if name == "matches" else result.sized(first.size)
    if name in _READS_ITS_TEXT:
        return _reading(first.size), result if result.name == "bool" else result.sized(first.size)
    if name in ("split", "replace"):
        growth = max(1, args[2].size // max(1, args[1].size)) if name == "replace" else 1
        return _reading(2 * first.size), result.sized(first.size * growth)
    if name == "join" and first.params:
        size = first.size * (first.params[0].size + (last.size if args[1:] else 0))
        return _reading(size), result.sized(size)
    if name in ("isSorted", "sum", "min", "max", "indexOf", "lastIndexOf"):
        if first.name != "list":
            return _reading(first.size), result
        item = first.params[0]
        return first.size * (1 + (_reading(item.size) if item.name in ("string", "bytes") else 0)), result
    if name.startswith("sets."):
        return 1 + first.size * last.size * (2 if name == "sets.equivalent" else 1), result
    return 1, result


def _reading(size: int) -> int:
    return -(-size // 10)
