"""Commands that never end and whose output is thrown away, which bashkit would cut short."""

import re

SPIN = "_spin"
_DEVICE = "/dev/(?:zero|u?random)"
_ENDLESS = rf"yes(?: \w+)?|cat {_DEVICE}"
_SPINS = re.compile(rf"({_ENDLESS}) *&?> */dev/null(?: 2>&1)?|((?:md5|sha\d+)sum {_DEVICE})(?: *&?> */dev/null)?")
_FILLS = re.compile(rf"cat ({_DEVICE}) *> *([\w./-]+)")


def rewritten(text: str) -> str:
    if found := _SPINS.fullmatch(text):
        return f"{SPIN} {found[1] or found[2]}"
    return f"_fill {found[1]} {found[2]}" if (found := _FILLS.fullmatch(text)) else text
