"""What an unquoted YAML scalar means to kubectl, which differs from both YAML 1.1 and 1.2."""

import math
import re

Scalar = str | int | float | bool | None

WORDS: dict[str, Scalar] = {
    word: value
    for value, words in [
        (True, "y Y yes Yes YES true True TRUE on On ON"),
        (False, "n N no No NO false False FALSE off Off OFF"),
        (None, "~ null Null NULL"),
        (math.nan, ".nan .NaN .NAN"),
        (math.inf, ".inf .Inf .INF +.inf +.Inf +.INF"),
        (-math.inf, "-.inf -.Inf -.INF"),
    ]
    for word in words.split()
}
INTEGER = re.compile(r"[-+]?(?:0[xX][0-9a-fA-F]{1,64}|0[bB][01]{1,64}|0[oO][0-7]{1,64}|[1-9][0-9]{0,19})")
OCTAL = re.compile(r"[-+]?0[0-7]{0,64}")
FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")


def resolve(text: str) -> Scalar:
    if not text or text in WORDS:
        return WORDS.get(text)
    if text[0] not in "+-.0123456789":
        return text
    digits = text.replace("_", "")
    if INTEGER.fullmatch(digits) or OCTAL.fullmatch(digits):
        number = int(digits, 8 if OCTAL.fullmatch(digits) else 0)
        if -(2**63) <= number < 2**64:
            return number
    if FLOAT.fullmatch(digits) and math.isfinite(float(digits)):
        return float(digits)
    return text


def resolve_v3(text: str) -> Scalar:
    """go-yaml 3, with which Kustomize reads objects, takes `yes` and `on` for text, and knows dates."""
    if re.fullmatch(r"[0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])", text):
        return f"{text}T00:00:00Z"
    value = resolve(text)
    return text if isinstance(value, bool) and text.lower() not in ("true", "false") else value
