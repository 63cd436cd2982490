"""Quantities such as `250m` and `1.5Gi`."""

import math
import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

Quantity = str | int | float

_DECIMAL = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_DECIMAL_SUFFIXES = {exponent: suffix for suffix, exponent in _DECIMAL.items()}
_BINARY = ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei")
_SYNTAX = re.compile(r"([+-]?)([0-9]*+)(?:\.([0-9]*+))?([eEinumkKMGTP]*+[-+]?[0-9]*+)")
_NANO = 10**9
_MAX_BINARY = 2**63 - 1
# Far beyond any real amount, and small enough for exact arithmetic to stay quick.
_MAX_DIGITS = 400


class QuantityError(ValueError):
    pass


class _Parsed(NamedTuple):
    amount: Fraction
    text: str


def parse_quantity(value: Quantity) -> Fraction:
    return _parse(str(value)).amount


def canonical(value: Quantity) -> str:
    return _parse(str(value)).text


def milli(value: Quantity) -> int:
    return math.ceil(parse_quantity(value) * 1000)


def format_quantity(amount: Fraction, binary: bool) -> str:
    if binary and amount.denominator == 1 and abs(amount) >= 1024:
        number, power = _factor(amount.numerator, 1024, len(_BINARY) - 1)
        return f"{number}{_BINARY[power]}"
    number, exponent = _scientific(amount, 18)
    return f"{number}{_DECIMAL_SUFFIXES[exponent]}"


@lru_cache(maxsize=1024)
def _parse(text: str) -> _Parsed:
    found = _SYNTAX.fullmatch(text)
    if not text or not found:
        raise QuantityError(
            "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'"
        )
    sign, whole, decimals, suffix = found.groups("")
    binary = bool(suffix) and suffix in _BINARY
    exponent = 0 if binary else _exponent(suffix)
    if len(text) > _MAX_DIGITS or abs(exponent) > _MAX_DIGITS:
        raise QuantityError(f"a quantity of more than {_MAX_DIGITS} digits is not simulated here")
    digits, scale = (whole.lstrip("0") or "0") + decimals, exponent - len(decimals)
    amount = int(digits) * Fraction(10) ** scale
    if binary:
        amount = min(amount * 1024 ** _BINARY.index(suffix), Fraction(_MAX_BINARY))
    amount = Fraction(math.ceil(amount * _NANO), _NANO) * (-1 if sign == "-" else 1)
    # Kubernetes has a quick way for what fits 64 bits, which keeps a spelling that looks canonical, such as 1.500.
    if binary:
        is_quick = not decimals and len(digits) + 3 * _BINARY.index(suffix) < 15
        looks_canonical = int(digits) % 8 != 0
    else:
        is_quick = len(digits) <= 18 and scale >= -9
        looks_canonical = scale % 3 == 0 and not digits.endswith("000") and digits[0] != "0"
    if is_quick and looks_canonical:
        return _Parsed(amount, text)
    if not (is_quick or whole or decimals):
        raise QuantityError("unable to parse numeric part of quantity")
    if binary or suffix in _DECIMAL:
        return _Parsed(amount, format_quantity(amount, binary))
    number, exponent = _scientific(amount, 2 * _MAX_DIGITS)
    return _Parsed(amount, f"{number}e{exponent}" if exponent else str(number))


def _exponent(suffix: str) -> int:
    if suffix in _DECIMAL:
        return _DECIMAL[suffix]
    if not re.fullmatch("[eE][-+]?[0-9]{1,18}", suffix):
        raise QuantityError("unable to parse quantity's suffix")
    return int(suffix[1:])


def _scientific(amount: Fraction, max_exponent: int) -> tuple[int, int]:
    if not amount:
        return 0, 0
    number, power = _factor(math.ceil(amount * _NANO), 1000, (max_exponent + 9) // 3)
    return number, 3 * power - 9


def _factor(number: int, base: int, max_power: int) -> tuple[int, int]:
    power = 0
    while power < max_power and number % base == 0:
        number, power = number // base, power + 1
    return number, power
