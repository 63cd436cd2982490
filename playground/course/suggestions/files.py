"""Goals about answers that the solution writes to files."""

import re
import shlex
from collections.abc import Iterator, Sequence
from posixpath import basename

from playground.course.checking.omissions import pieces_of
from playground.course.goals.file import as_text
from playground.course.goals.verdict import stand_in
from playground.course.grading.machines import authored_machines, is_system_file
from playground.course.running.rehearsal import attempt
from playground.course.suggestions.offers import NO_OBJECT, Offers, meets
from playground.host.tree import existing
from playground.host.users import HOME
from playground.machinery.clock import SECOND_MS
from playground.messages import N_
from playground.sandbox.sandbox import Sandbox

HOLDS = N_("The file `%(name)s` holds the right answer")

_LATER_MS = 1000 * SECOND_MS
_MOST_WORDS = 12
_LONGEST_ANSWER = 4000
_MANIFEST_VALUE = re.compile(r"^(?:kind|  name|[ -]+image): ['\"]?([^\s'\"]+)", re.MULTILINE)
_PEM = re.compile(r"-----BEGIN [A-Z ]+-----")
# Ages, times, addresses and generated names.
_PASSING = re.compile(r"\d[smhd]\b|\d:\d\d|\d{4}.\d\d.\d\d|\d+\.\d+\.\d+\.\d+|-[b-df-hj-np-tv-z2-9]{5}\b|[0-9a-f]{8}")


def offer_files(offers: Offers, solution: Sequence[str]) -> None:
    before, statements = _files_of(offers.start), [piece.text for piece in pieces_of(solution)]
    written = {place: text for place, text in _files_of(offers.solved).items() if before.get(place) != text}
    if not written:
        return
    reading = _reading_statements(offers.start, statements)
    later = offers.solved.with_fresh_shell()
    later.advance_to(later.cluster.now_ms + _LATER_MS)
    for (machine, path), text in written.items():
        # A manifest that the solution applies gets no goal, since a learner may do without the file.
        is_answer = not any(basename(path) in it and not _writes(it, path) for it in statements if it not in reading)
        about = stand_in("file", "", f"{machine}:{path}" if machine else path)
        for content in _ways_to_check(path, text, [] if machine else reading):
            file = {"path": path, "machine": machine or None} | content
            if meets(later, file=file) and offers.add(about, "", HOLDS, is_ticked=is_answer, file=file, **NO_OBJECT):
                break


def _ways_to_check(path: str, text: str, reading: list[str]) -> Iterator[dict[str, object]]:
    """Possible checks of the file, the best first.

    An answer may differ between learners, and a manifest can be written in many ways.
    """
    if "\0" in text or _PEM.search(text):  # Such as etcd's snapshot, or a key.
        yield {"holds": list(dict.fromkeys(_PEM.findall(text)))}
        return
    if re.search(r"^kind: ", text, re.MULTILINE) and "apiVersion: " in text:
        yield {"holds": _lasting_words(_MANIFEST_VALUE.findall(text))}
        return
    script = _printing(path, reading)
    is_list = len(text.split()) > 1 and "sort" not in script and bool(re.search(r"\b(kubectl|k) get", script))
    if re.search(r"\b(kubectl|k) ", script):
        yield {"equals_output": script, "any_order": is_list}
    if len(text) <= _LONGEST_ANSWER and not (_PASSING.search(text) and re.search(r"\b(kubectl|k|date)\b", script)):
        yield {"equals": text}
    yield {"holds": _lasting_words(text.split())}


def is_steady(line: str) -> bool:
    """Whether another cluster's file would have it too, which a line of a key or a certificate would not."""
    return line.isprintable() and not re.search(r"[A-Za-z0-9+/]{48}", line)


def _lasting_words(words: list[str]) -> list[str]:
    return [word for word in dict.fromkeys(words) if not _PASSING.search(word)][:_MOST_WORDS]


def _printing(path: str, reading: list[str]) -> str:
    """A script that prints what the solution would write to the file now."""
    writing = [it for it in reading if basename(path) in it]
    plain = len(writing) == 1 and re.fullmatch(rf"(kubectl [^$\n>]+?) *> *(~/)?{re.escape(path)}", writing[0])
    if plain:
        return plain[1]
    file = shlex.quote(path)
    return "\n".join([f"rm -f {file}", "{", *reading, "} > /dev/null", f"cd; cat {file}"])


def _writes(statement: str, path: str) -> bool:
    return bool(re.search(rf"> *\S*{re.escape(basename(path))}", statement))


def _reading_statements(start: Sandbox, statements: list[str]) -> list[str]:
    """The solution's statements that neither change the cluster nor wait for it."""
    copy, reading = start.copy(), []
    for number, statement in enumerate(statements):
        cause, now_ms, machines = f"statement-{number}", copy.cluster.now_ms, authored_machines(copy.cluster)
        was_logged_in = bool(copy.terminal().outer)
        attempt(copy, statement, cause)
        if was_logged_in or copy.terminal().outer or machines != authored_machines(copy.cluster):
            continue
        has_written = any(write.cause == cause for write in copy.cluster.store.writes)
        if not has_written and (copy.cluster.now_ms == now_ms or ">" in statement):
            reading.append(statement)
    return reading


def _files_of(sandbox: Sandbox) -> dict[tuple[str, str], str]:
    """By machine, which is empty for the terminal's, and path. Not the system's, nor those that tools keep."""
    machines = sandbox.cluster.machines
    return {
        (name * (machine is not machines.first), path.removeprefix(f"{HOME}/")): as_text(entry.content)
        for name, machine in machines.items()
        for path, entry in sorted(existing(machine.disk.saved).items())
        if entry.file_type == "file"
        and not (is_system_file(path) or "/." in path or path.startswith("/tmp/kubectl-edit-"))
    }
