"""Characters that come along when a command or a manifest is copied from a web page."""

import re
from collections.abc import Iterator

from playground.insight.tips.command_line import MISSPELT
from playground.insight.tips.failure import FailedCommand, nearest
from playground.insight.wording import say
from playground.messages import N_, Message

PROMPT = N_("The `$` at the start is a prompt, not part of the command. Leave it out.")
CURLY_QUOTE = N_("`%(text)s` has curly quotes, which are not read as quotes. Type straight ones: `\"` or `'`.")
LONG_DASH = N_("`%(text)s` starts with a long dash. Type plain hyphens instead: `-` or `--`.")
ODD_SPACE = N_("`%(text)s` has a non-breaking or full-width space, shown here as `␣`. Type a plain space instead.")

_SPACES = "\u00a0\u2007\u202f\u3000"
_QUOTES = "\u2018\u2019\u201c\u201d\u201e"
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212\uff0d"
_SHOWN = 60


def in_unknown_commands(stderr: str) -> Iterator[tuple[int, Message]]:
    """Each with the offset at which its error ends."""
    for match in re.finditer(r"^bash: (?:line \d+: )?(.+): command not found.*\n?", stderr, re.MULTILINE):
        name = match[1]
        if name.rstrip(_SPACES) == "$" or re.match(f"\\$[{_SPACES}]", name):
            yield match.end(), Message(PROMPT)
        elif re.search(f"[{_SPACES}]", name):
            yield match.end(), _about(ODD_SPACE, name)
        elif name != "kubectl" and nearest(name, ["kubectl"]):
            yield match.end(), say(MISSPELT, typed=name, meant="kubectl")


def in_arguments(failure: FailedCommand) -> Iterator[Message]:
    args = failure.invocation.args
    if "--" in args and failure.found.command.name == "exec":
        args = args[: args.index("--")]
    for arg in args:
        if re.match(f"-?[{_DASHES}]", arg):
            text = LONG_DASH
        elif re.search(f"(^|[=:{{\\[])[{_QUOTES}]", arg) and (_is_quoted(_QUOTES, failure) or "patch" in args):
            text = CURLY_QUOTE
        elif re.search(f"[{_SPACES}]", arg) and (_is_quoted(_SPACES, failure) or re.search(f"[{_SPACES}]-", arg)):
            text = ODD_SPACE
        else:
            continue
        yield _about(text, arg)
        return


def in_manifests(failure: FailedCommand) -> Iterator[Message]:
    is_misread = bool(
        re.search("error parsing|error validating|unmarshal|unknown field|may not be empty", failure.error)
    )
    signs = (
        (ODD_SPACE, _SPACES, f"^[ -]*([\\w./-]+: *)?[{_SPACES}]|[{_SPACES}]$"),
        (LONG_DASH, _DASHES, f"^ *[{_DASHES}]"),
        (CURLY_QUOTE, _QUOTES, f"(^|: |- |[\\[{{,]) *[{_QUOTES}]"),
    )
    lines = [line for text in failure.texts for line in text.split("\n") if not line.lstrip().startswith("#")]
    for text, characters, pattern in signs:
        # Curly quotes are good YAML, so a file may have them and fail for another reason.
        is_suspect = is_misread and (text != CURLY_QUOTE or "error parsing" in failure.error)
        if is_suspect or _is_quoted(characters, failure):
            for line in lines:
                if re.search(pattern, line):
                    yield _about(text, line)
                    return


def _is_quoted(characters: str, failure: FailedCommand) -> bool:
    """Whether the error shows one of them, as it is or escaped."""
    return any(each in failure.error or f"\\u{ord(each):04x}" in failure.error for each in characters)


def _about(text: str, culprit: str) -> Message:
    return say(text, text=re.sub(f"[{_SPACES}]", "␣", culprit).strip()[:_SHOWN])
