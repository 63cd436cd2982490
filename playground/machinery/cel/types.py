"""The types that expressions are checked against."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

UNBOUNDED = 2**64 - 1
_SCALARS = ("bool", "int", "uint", "double", "duration", "timestamp")


@dataclass(frozen=True)
class CelType:
    """A name of one letter is a parameter of a signature."""

    name: str
    params: tuple["CelType", ...] = ()
    size: int = field(default=UNBOUNDED, compare=False)
    """The most bytes or items that a value can have, from which costs are estimated."""
    field_type: Callable[[str], "CelType | None"] | None = field(default=None, compare=False)
    """Only an object has it."""

    def __str__(self) -> str:
        if self.params:
            return f"{self.name}({', '.join(map(str, self.params))})"
        return "null" if self.name == "null_type" else self.name

    def sized(self, size: int) -> "CelType":
        return replace(self, size=size)


def named(text: str) -> CelType:
    """For example `map(K,list(V))`."""
    open_types: list[tuple[str, list[CelType]]] = [("", [])]
    for name, opens in re.findall(r"([\w.]+|\))(\(?)", text):
        if opens:
            open_types.append((name, []))
        else:
            name, params = open_types.pop() if name == ")" else (name, [])
            open_types[-1][1].append(CelType(name, tuple(params), 1 if name in _SCALARS else UNBOUNDED))
    return open_types[0][1][0]


BOOL, INT, STRING, DYN, ERROR = map(named, ("bool", "int", "string", "dyn", "error"))


def list_of(item: CelType, size: int = UNBOUNDED) -> CelType:
    return CelType("list", (item,), size)


def optional_of(inner: CelType) -> CelType:
    return CelType("optional_type", (inner,), inner.size)


def fits(wanted: CelType, given: CelType, bound: dict[str, CelType]) -> bool:
    """Whether a value of one type may stand for another. `bound` gathers what the parameters turn out to be."""
    if len(wanted.name) == 1:
        earlier = bound.setdefault(wanted.name, given)
        if given == DYN:
            bound[wanted.name] = given
        return earlier is given or fits(earlier, given, bound)
    if wanted in (DYN, ERROR) or given in (DYN, ERROR) or wanted.name == given.name == "type":
        return True
    if "null_type" in (wanted.name, given.name):
        return all(each.name not in ("list", "map", "string", "bytes", *_SCALARS[:4]) for each in (wanted, given))
    return wanted.name == given.name and all(
        fits(*pair, bound) for pair in zip(wanted.params, given.params, strict=True)
    )


def substituted(type_: CelType, bound: dict[str, CelType]) -> CelType:
    if len(type_.name) == 1:
        return bound.get(type_.name, DYN)
    return replace(type_, params=tuple(substituted(each, bound) for each in type_.params))
