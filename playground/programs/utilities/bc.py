"""`bc`, for expressions and assignments, with its rules for how many decimals a result keeps."""

import decimal
import math
import operator
import re
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from playground.host.call import ProgramCall
from playground.host.program import ProgramError
from playground.host.raw import as_text
from playground.host.stops import LimitReached
from playground.programs.options import parse_options
from playground.programs.utilities.operands import read_operand

MAX_DIGITS = 2000
_LINE_LENGTH = 68
_TOKEN = re.compile(r"[0-9A-F]*\.?[0-9A-F]+\.?|[a-z][a-z0-9_]*|[-+*/%^<>=!]=|&&|\|\||\S")
_UNSIMULATED = re.compile(r'\b(?:if|while|for|define|print|read|halt|j)\b|\+\+|--|["\[{]')
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARISONS |= {"==": operator.eq, "!=": operator.ne}
_PRECEDENCE = {"||": 1, "&&": 2, **dict.fromkeys(_COMPARISONS, 4), "+": 6, "-": 6, "*": 7, "/": 7, "%": 7, "^": 8}
_NOT, _ASSIGNED, _NEGATED = 3, 5, 9
_DIGITS = "0123456789ABCDEF"


class _Number(NamedTuple):
    value: Fraction
    scale: int = 0


class _Error(Exception):
    """Of one statement. Without a message, of its syntax."""


def bc(call: ProgramCall) -> int:
    options, paths = parse_options(call, "lq", {"mathlib": "l", "quiet": "q"})
    text = "".join(as_text(read_operand(call, path)) for path in [*paths, "-"])
    text = re.split(r"\bquit\b", re.sub(r"#.*|/\*[^*]*\*/|\\\n", "", text) + "\n" * ("quit" in text))[0]
    if found := _UNSIMULATED.search(text):
        raise ProgramError(f"'{found[0]}' is not simulated here")
    calculator, (*lines, unfinished) = _Calculator(has_library="l" in options), text.split("\n")
    for number, line in enumerate(lines, 1):
        call.meter.check()
        try:
            call.out("".join(calculator.run(statement) for statement in line.split(";")))
        except (_Error, RecursionError) as error:
            is_syntax = not isinstance(error, _Error) or not error.args
            call.err(f"(standard_in) {number}: syntax error\n" if is_syntax else f"Runtime error: {error}\n")
    if unfinished.strip() and "quit" not in call.stdin:
        call.err(f"(standard_in) {len(lines) + 1}: syntax error\n")
    return 0


class _Calculator:
    def __init__(self, *, has_library: bool) -> None:
        self._has_library = has_library
        defaults = {"scale": 20 * has_library, "ibase": 10, "obase": 10}
        self._variables = {name: _Number(Fraction(value)) for name, value in defaults.items()}
        self._tokens: list[str] = []
        """Those still to be read, last first."""

    def run(self, statement: str) -> str:
        tokens = _TOKEN.findall(statement)
        if not tokens:
            return ""
        self._tokens = ["", *reversed(tokens)]
        result = self._expression(0)
        self._expect("")
        if len(tokens) > 1 and re.fullmatch(r"[-+*/%^]?=", tokens[1]):
            return ""
        self._variables["last"] = result
        text = _format(result, self._setting("obase"))
        return "\\\n".join(text[at : at + _LINE_LENGTH] for at in range(0, len(text), _LINE_LENGTH)) + "\n"

    def _setting(self, name: str) -> int:
        value = int(self._variables[name].value)
        if not (0 <= value <= MAX_DIGITS if name == "scale" else 2 <= value <= len(_DIGITS)):
            raise ProgramError(f"{name}={value} is not simulated here")
        return value

    def _expect(self, token: str) -> None:
        if self._tokens.pop() != token:
            raise _Error

    def _expression(self, weakest: int) -> _Number:
        left = self._operand()
        while _PRECEDENCE.get(sign := self._tokens[-1], -1) >= weakest:
            self._tokens.pop()
            left = self._apply(sign, left, self._expression(_PRECEDENCE[sign] + (sign != "^")))
        return left

    def _operand(self) -> _Number:
        token = self._tokens.pop()
        if token == "-":
            number = self._expression(_NEGATED)
            return number._replace(value=-number.value)
        if token == "!":
            return _Number(Fraction(not self._expression(_NOT).value))
        if token == "(":
            number = self._expression(0)
            self._expect(")")
            return number
        if re.fullmatch(r"[0-9A-F]+\.?[0-9A-F]*|\.[0-9A-F]+", token):
            return self._literal(token)
        if not token[:1].islower():
            raise _Error
        if self._tokens[-1] == "(":
            return self._function(token, self._operand())
        number = self._variables.get(token, _Number(Fraction()))
        if re.fullmatch(r"[-+*/%^]?=", self._tokens[-1]):
            sign, right = self._tokens.pop()[:-1], self._expression(_ASSIGNED)
            number = self._variables[token] = self._apply(sign, number, right) if sign else right
        return number

    def _literal(self, token: str) -> _Number:
        if len(token) > MAX_DIGITS:
            raise LimitReached(f"{MAX_DIGITS} digits in bc")
        base, (whole, _, decimals) = self._setting("ibase"), token.partition(".")
        digits = token if len(token) == 1 else "".join(min(it, _DIGITS[base - 1]) for it in whole + decimals)
        return _cut(Fraction(int(digits, 16 if len(token) == 1 else base), base ** len(decimals)), len(decimals))

    def _apply(self, sign: str, left: _Number, right: _Number) -> _Number:
        scale, a, b = self._setting("scale"), left.value, right.value
        if sign in "/%" and not b:
            raise _Error("Divide by zero" if sign == "/" else "Modulo by zero")
        match sign:
            case "+" | "-":
                return _cut(a + b if sign == "+" else a - b, max(left.scale, right.scale))
            case "*":
                return _cut(a * b, min(left.scale + right.scale, max(scale, left.scale, right.scale)))
            case "/":
                return _cut(a / b, scale)
            case "%":
                return _cut(a - _cut(a / b, scale).value * b, max(scale + right.scale, left.scale))
            case "^":
                return _power(left, right, scale)
            case "&&" | "||":
                return _Number(Fraction(bool(a and b) if sign == "&&" else bool(a or b)))
        return _Number(Fraction(_COMPARISONS[sign](a, b)))

    def _function(self, name: str, number: _Number) -> _Number:
        scale, value = self._setting("scale"), number.value
        if name == "scale":
            return _Number(Fraction(number.scale))
        if name == "length":
            return _Number(Fraction(max(len(str(int(abs(value) * 10**number.scale))), number.scale)))
        if name == "sqrt" and value < 0:
            raise _Error("Square root of a negative number")
        if name == "sqrt":
            scale = 0 if value in (0, 1) else max(scale, number.scale)
            return _Number(Fraction(math.isqrt(int(value * 100**scale)), 10**scale), scale)
        if not self._has_library or name not in "scael" or len(name) > 1:
            raise _Error(f"Function {name} not defined.")
        if name in "sc" or (name == "l" and value <= 0) or (name == "e" and abs(value) > MAX_DIGITS // 3):
            raise ProgramError(f"{name}({float(value):g}) is not simulated here")
        with decimal.localcontext(prec=scale + 20 + (int(abs(value)) if name == "e" else 0)):
            exact = Decimal(value.numerator) / value.denominator
            return _cut(
                Fraction(exact.exp() if name == "e" else exact.ln() if name == "l" else _arctangent(exact)), scale
            )


def _power(base: _Number, exponent: _Number, scale: int) -> _Number:
    if exponent.value.denominator != 1:
        raise _Error("non-zero scale in exponent")
    count = int(exponent.value)
    if abs(count) * (max(abs(base.value.numerator), base.value.denominator).bit_length() - 1) > 20 * MAX_DIGITS:
        raise LimitReached(f"{MAX_DIGITS} digits in bc")
    if count < 0 and not base.value:
        raise _Error("Divide by zero")
    return _cut(base.value**count, scale if count < 0 else min(base.scale * count, max(scale, base.scale)))


def _arctangent(x: Decimal) -> Decimal:
    """The angle is halved a few times, so that the series gains several digits with each term."""
    halvings = 8
    for _ in range(halvings):
        x /= 1 + (1 + x * x).sqrt()
    terms = (x ** (2 * n + 1) * (-1) ** n / (2 * n + 1) for n in range(decimal.getcontext().prec // 4 + 1))
    return sum(terms, Decimal()) * (1 << halvings)


def _cut(value: Fraction, scale: int) -> _Number:
    if abs(value) >= 10**MAX_DIGITS:
        raise LimitReached(f"{MAX_DIGITS} digits in bc")
    return _Number(Fraction(int(value * 10**scale), 10**scale), scale)


def _format(number: _Number, base: int) -> str:
    if not number.value:
        return "0"
    whole, rest = divmod(abs(number.value), 1)
    text, decimals = "", ""
    while whole:
        whole, digit = divmod(whole, base)
        text = _DIGITS[digit] + text
    while base ** len(decimals) < 10**number.scale:
        digit, rest = divmod(rest * base, 1)
        decimals += _DIGITS[digit]
    return "-" * (number.value < 0) + text + f".{decimals}" * bool(decimals)
