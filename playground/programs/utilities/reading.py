"""`cat`, and the check that comes before those of bashkit's programs that read files."""

import errno
import posixpath
import re
from collections.abc import Iterator

from playground.host.call import ProgramCall
from playground.host.filler import has_filler, unreadable
from playground.host.permissions import failure
from playground.host.program import ProgramError
from playground.host.raw import as_text
from playground.programs.options import parse_options
from playground.programs.utilities.failures import complain

_WITH_SCRIPT = re.compile(r"[ef]?grep|sed|[gmn]?awk|jq")
_BY_MINUTES = re.compile(r"-[acm]min|-[ac]?newer\w*")
_REFUSALS = {
    "sed": ("can't read {}", "{}"),
    "sort": ("cannot read: {}", "{}"),
    "tac": ("failed to open '{}' for reading", "{}"),
    "awk": ('cannot open "{}"', "{}"),
    "find": ("‘{}’", "{}"),
}
"""In GNU's words and in busybox's."""


def cat(call: ProgramCall) -> int:
    options, paths = parse_options(call, "nbsAEeTtvu", {"number": "n", "show-all": "A", "show-ends": "E"})
    status, texts = 0, []
    for path in paths or ["-"]:
        try:
            texts.append(call.stdin if path in ("-", "/dev/stdin") else as_text(call.files.read(path)))
        except OSError as error:
            status = complain(call, error, "{}", "read error" if error.errno == errno.EISDIR else "can't open '{}'")
    call.out(_shown("".join(texts), "".join(options)) if options else "".join(texts))
    return status


def _shown(text: str, letters: str) -> str:
    if "s" in letters:
        text = re.sub(r"(\A\n|\n\n)\n+", r"\1", text)
    if re.search("[Avet]", letters):
        text = re.sub(r"[^ -~\t\n]", lambda found: "".join(map(_visible, found[0].encode())), text)
    text = text.replace("\t", "^I") if re.search("[ATt]", letters) else text
    lines, count = re.findall(r".*\n|.+", text), 0
    for at, line in enumerate(lines):
        if re.search("[AEe]", letters):
            lines[at] = line.replace("\n", "$\n")
        if line != "\n" if "b" in letters else "n" in letters:
            count += 1
            lines[at] = f"{count:6}\t{lines[at]}"
    return "".join(lines)


def _visible(byte: int) -> str:
    if byte >= 128:
        return f"M-{_visible(byte - 128)}"
    return f"^{chr(byte ^ 64)}" if byte < 32 or byte == 127 else chr(byte)


def refusal(call: ProgramCall) -> int:
    """bashkit's programs know no owners. Complains of each file that this one may not use, and returns its status."""
    operands = [arg for arg in call.args if not arg.startswith("-")]
    if call.name == "find" and (test := next(filter(_BY_MINUTES.fullmatch, call.args), None)):
        raise ProgramError(f"{test} is not simulated here, as files keep no time")
    has_flag = any(re.fullmatch(r"-\w*[ef]", arg) for arg in call.args)
    if _WITH_SCRIPT.fullmatch(call.name) and not has_flag:
        operands = operands[1:]
    contents = (call.stdin_bytes, *(call.files.content_of(it) or b"" for it in operands if not it.startswith("/dev/")))
    if call.name not in ("find", "tree") and any(map(has_filler, contents)):
        raise ProgramError(unreadable(call.name), 2)
    descends = call.name in ("find", "tree") or any(re.fullmatch(r"-\w*[rR]\w*", arg) for arg in call.args)
    status = 0
    for path in operands:
        for error in _forbidden(call, path, descends=descends and call.name not in ("sed", "sort", "jq")):
            status = complain(call, error, *_REFUSALS.get(call.name, ("{}", "{}")))
    if not status and call.name == "sed" and any(re.match(r"-\w*i|--in-place", arg) for arg in call.args):
        return max((_edit_refusal(call, path) for path in operands if call.files.exists(path)), default=0)
    return status and (1 if call.name in ("find", "cut", "uniq", "tac", "nl") else 2)


def _forbidden(call: ProgramCall, path: str, *, descends: bool) -> Iterator[OSError]:
    files = call.files
    try:
        entry = files.status(path)
    except OSError as error:
        yield from [error] * (error.errno == errno.EACCES)
        return
    is_folder = entry.file_type == "directory"
    if not files.may(path, "r") and (is_folder or call.name not in ("find", "tree")):
        yield failure(errno.EACCES, path)
    elif is_folder and descends and not call.host.user.can("DAC_OVERRIDE") and path.count("/") < 40:
        for inside in (posixpath.join(path, name) for name in files.list_dir(path)):
            if not files.is_dir(inside) or files.status(inside, follow=False).file_type == "directory":
                yield from _forbidden(call, inside, descends=True)


def _edit_refusal(call: ProgramCall, path: str) -> int:
    """`sed -i` writes a new file beside the old one."""
    folder = posixpath.dirname(path) or "."
    if call.files.may(folder, "w"):
        return 0
    code = errno.EROFS if call.host.is_read_only_at(call.files.real_path(folder)) else errno.EACCES
    is_busybox = call.host.dialect == "busybox"
    error = failure(code, f"{path}Xq3vKd" if is_busybox else f"{folder}/sedXq3vKd")
    complain(call, error, "couldn't open temporary file {}", "can't create temp file '{}'")
    return 1 if is_busybox else 4
