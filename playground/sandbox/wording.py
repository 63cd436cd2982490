"""Where bashkit's messages differ from those of an interactive bash."""

import re

_CORRECTIONS = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"^bash: line \d+: ", "bash: "),
        (r": command not found\. .*", ": command not found"),
    ]
]


def in_bash_words(text: str) -> str:
    for pattern, replacement in _CORRECTIONS:
        text = pattern.sub(replacement, text)
    return text
