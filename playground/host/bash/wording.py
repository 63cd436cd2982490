"""Where bashkit's messages differ from those of an interactive bash."""

import re

from playground.host.users import HOME

_GONE = "No such file or directory"
_CORRECTIONS = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"^bash: line \d+: ", "bash: "),
        (r"^bash: execution cancelled\n", ""),
        (r"^bash: maximum nesting depth exceeded$", "bash: stopped at the limit on the nesting depth of scripts"),
        (r": command not found\. .*", ": command not found"),
        (rf"^sort: ([^:]*): {_GONE}$", rf"sort: cannot read: \1: {_GONE}"),
        (rf"^(sort: cannot read|cut|uniq): {HOME}/", r"\1: "),
        (
            r"^(bash: )?(?:parse error: )?parser fuel exhausted \(\d+ operations, max (\d+)\)$",
            r"\1stopped at the limit of \2 steps to read one command, with its aliases",
        ),
        (r'^(jq: error .*: Cannot index \w+ with string) (".*")$', r"\1 (\2)"),
        (r"^jq: invalid JSON: (.*) at line (\d+) column", r"jq: parse error: \1 at line \2, column"),
        (r"^mkdir: cannot create directory '(.*)':", r"mkdir: cannot create directory ‘\1’:"),
    ]
]
_GUESS = re.compile(r"^bash: line \d+: (\S+: command not found)\. Did you mean: .*", re.MULTILINE)
_HELPERS_TRACE = re.compile(
    r"^\++ (?:_(?:now|open|xargs_failed|fork|launch|mend|look_up|random|timed|"
    r"LAST_JOB|STATUS|SCRIPT|[A-Z]+_FROM)\b|builtin ).*\n",
    re.MULTILINE,
)
"""What `set -x` prints of the commands that `mending` adds."""


def in_bash_words(text: str) -> str:
    for pattern, replacement in _CORRECTIONS:
        text = pattern.sub(replacement, text)
    return (
        _HELPERS_TRACE.sub("", text)
        .replace("++ :\n", "")
        .replace("+ _checked ", "+ ")
        .replace("+ command cat", "+ cat")
        if "+ " in text
        else text
    )


def without_guesses(piped: str) -> str:
    """After `2>&1`, bashkit's words for a missing command can be among a program's input."""
    return _GUESS.sub(r"bash: \1", piped) if ". Did you mean: " in piped else piped
