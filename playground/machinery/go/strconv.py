"""Booleans and integers, read as Go does. Each parser raises `ValueError` in Go's words."""

import re

from playground.machinery.go.golang import quote

_INTEGER = re.compile(r"[+-]?(0[xX](_?[0-9a-fA-F])+|0[bB](_?[01])+|0[oO](_?[0-7])+|(0)(_?[0-7])*|[1-9](_?[0-9])*)")
_MAX_DIGITS = 100


def parse_bool(text: str) -> bool:
    if text in ("1", "t", "T", "true", "TRUE", "True"):
        return True
    if text in ("0", "f", "F", "false", "FALSE", "False"):
        return False
    raise ValueError(f"strconv.ParseBool: parsing {quote(text)}: invalid syntax")


def parse_int(text: str, bits: int = 64) -> int:
    found = _INTEGER.fullmatch(text)
    if not found:
        raise ValueError(f"strconv.ParseInt: parsing {quote(text)}: invalid syntax")
    if len(text) < _MAX_DIGITS and -(2 ** (bits - 1)) <= (value := int(text, 8 if found[5] else 0)) < 2 ** (bits - 1):
        return value
    raise ValueError(f"strconv.ParseInt: parsing {quote(text)}: value out of range")
