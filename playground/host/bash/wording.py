"""Where bashkit's messages differ from those of an interactive bash."""

import re

from playground.host.users import HOME

_GONE = "No such file or directory"
_CORRECTIONS = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"^bash: line \d+: ", "bash: "),
        (r"^bash: execution cancelled\n", ""),
        (r": command not found\. .*", ": command not found"),
        (
            r"^(cp|mv): cannot \w+ ('.*'): (No such file or directory|io error: not found)$",
            rf"\1: cannot stat \2: {_GONE}",
        ),
        (rf"^(head|tail): (?!can(?:not|'t) open ')([^:]*): {_GONE}$", rf"\1: cannot open '\2' for reading: {_GONE}"),
        (rf"^sort: ([^:]*): {_GONE}$", rf"sort: cannot read: \1: {_GONE}"),
        (rf"^(wc|sort: cannot read|cut|diff|uniq): {HOME}/", r"\1: "),
        (
            r"^(bash: )?(?:parse error: )?parser fuel exhausted \(\d+ operations, max (\d+)\)$",
            r"\1stopped at the limit of \2 steps to read one command, with its aliases",
        ),
        (r"^base64: invalid input: .*", "base64: invalid input"),
        (r"^mkdir: cannot create directory '(.*)':", r"mkdir: cannot create directory ‘\1’:"),
    ]
]
_HELPERS_TRACE = re.compile(
    r"^\++ (?:_(?:now|open|fork|launch|mend|look_up|random|timed|LAST_JOB|STATUS|SCRIPT|[A-Z]+_FROM)\b|builtin ).*\n",
    re.MULTILINE,
)
"""What `set -x` prints of the commands that `mending` adds."""


def in_bash_words(text: str) -> str:
    for pattern, replacement in _CORRECTIONS:
        text = pattern.sub(replacement, text)
    return _HELPERS_TRACE.sub("", text).replace("++ :\n", "") if "+ " in text else text
