"""Playing a solution with a part left out, to find what the goals do not ask for."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from playground.cluster.kinds.pod import pod_status
from playground.course.checking.playing import Flaw, is_solved
from playground.course.format.lesson import Lesson
from playground.course.grading.authored import authored_objects, content_of, is_injected, own_annotations, own_labels
from playground.course.grading.machines import authored_machines
from playground.course.running.rehearsal import GOAL_PATIENCE_MS, after, rehearse
from playground.course.running.start import LessonCommandError
from playground.host.bash.syntax import complete_commands, split
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import controller_of, dig, has_condition, is_terminating, namespace_of, uid_of
from playground.sandbox.sandbox import Sandbox

# Long enough for a stopped node to be noticed.
_SETTLING_MS = 60 * SECOND_MS
_MAX_DOCUMENTS = 10
_HEREDOC = re.compile(r"(?<!<)<<-? ?(['\"]?)(?P<end>\w+)\1[^\n]{0,500}\n(?P<body>.*)^\t*(?P=end)$", re.S | re.M)
_MANIFEST = re.compile(r"(?<= )(?:-f|--filename)[ =](?P<path>\w[\w./-]*)")
_SEPARATOR = re.compile(r"^---[ \t]*\n", re.MULTILINE)
_STAND_IN = "/tmp/.without-a-document.yaml"
# Fields that the cluster fills in at random or from the clock.
_UNSTEADY = {"clusterIP", "clusterIPs", "nodePort", "nodeName", "volumeName", "timeAdded", "claimRef"}


class SolutionPiece(NamedTuple):
    command_index: int
    text: str


def pieces_of(solution: Sequence[str]) -> list[SolutionPiece]:
    """Splits a solution into statements. What follows `||` stays with the statement whose failure it handles."""
    pieces: list[SolutionPiece] = []
    for index, command in enumerate(solution):
        for line in complete_commands(command)[0]:
            for connector, text in split(line):
                before = f"{pieces.pop().text} || " if connector == "||" else ""
                pieces.append(SolutionPiece(index, before + text.strip()))
    return pieces


def unchecked(lesson: Lesson, step_index: int, piece_number: int) -> Iterator[Flaw]:
    """Reports a statement, or one of its YAML documents, that changes the result but is not needed for the goals."""
    step = lesson.steps[step_index]
    pieces = pieces_of(step.solution)
    piece, rest = pieces[piece_number], [text for _, text in pieces[piece_number + 1 :]]
    try:
        start = rehearse(lesson, step_index).before
    except LessonCommandError:  # `playing.py` reports this.
        return
    before = after(start, [text for _, text in pieces[:piece_number]])
    whole: Sandbox | None = None
    for what, instead in _omissions(piece.text, before):
        partial = _ended(before, [instead, *rest])
        if not is_solved(lesson, step, partial):
            continue
        whole = whole or _ended(before, [piece.text, *rest])
        if not is_solved(lesson, step, whole):
            return
        writes_files = not instead and _files(before) != _files(after(before, [piece.text]))
        if _clusters_differ(start, whole, partial) or (writes_files and _files(whole) != _files(partial)):
            message = f"The goals are met even without {what}. Add a goal that needs it, or take it out."
            yield Flaw(("steps", step_index, "solution", piece.command_index), message)
        if not instead:
            return


def _omissions(statement: str, sandbox: Sandbox) -> Iterator[tuple[str, str]]:
    """What to leave out, and the text that then runs in the statement's place."""
    first_line = statement.partition("\n")[0]
    shown = f"`{first_line[:100]}{'' if first_line[:100] == statement else ' …'}`"
    yield shown, ""
    if found := _HEREDOC.search(statement):
        for name, others in _without_each(found["body"]):
            yield f"{name} in {shown}", statement[: found.start("body")] + others + statement[found.end("body") :]
    elif (found := _MANIFEST.search(statement)) and found["path"] in sandbox.list_files():
        command = statement[: found.start("path")] + _STAND_IN + statement[found.end("path") :]
        for name, others in _without_each(sandbox.read_file(found["path"]).decode(errors="replace")):
            yield f"{name} in {shown}", f"printf %s {shlex.quote(others)} > {_STAND_IN}\n{command}"


def _without_each(text: str) -> Iterator[tuple[str, str]]:
    """A name for each of several YAML documents, with the text of the others."""
    documents = [document for document in _SEPARATOR.split(text) if re.search(r"^kind:", document, re.MULTILINE)]
    for index, document in enumerate(documents[:_MAX_DOCUMENTS] if len(documents) > 1 else ()):
        kind = "".join(re.findall(r"^kind: *(\w{1,63})", document, re.MULTILINE)[:1])
        yield f"document {index + 1} ({kind})", "---\n".join(documents[:index] + documents[index + 1 :])


def _ended(sandbox: Sandbox, commands: Sequence[str]) -> Sandbox:
    return after(sandbox, commands, GOAL_PATIENCE_MS)


def _files(sandbox: Sandbox) -> dict[str, bytes]:
    return {path: sandbox.read_file(path) for path in sandbox.list_files()}


def _clusters_differ(start: Sandbox, one: Sandbox, other: Sandbox) -> bool:
    """Compares both at the same virtual time, so that a command that only waits makes no difference."""
    time_ms = max(one.cluster.now_ms, other.cluster.now_ms) + _SETTLING_MS
    return _outcome(start, one.copy(), time_ms) != _outcome(start, other.copy(), time_ms)


def _outcome(start: Sandbox, sandbox: Sandbox, time_ms: int) -> object:
    sandbox.advance_to(time_ms)
    objects = {
        identity: (own_labels(obj), own_annotations(obj), _steady(content_of(obj)), has_condition(obj, "Ready"))
        for identity, obj in authored_objects(sandbox.cluster).items()
    }
    old = {uid_of(pod) for pod in start.cluster.store.of_kind("Pod").values()}
    pods = Counter(
        (namespace_of(pod), frozenset(own_labels(pod).items()), pod_status(pod) == "Running", uid_of(pod) in old)
        for pod in sandbox.cluster.store.of_kind("Pod").values()
        if not is_terminating(pod) and dig(controller_of(pod), "kind") != "Job"
    )
    # The certificates and tokens in two such files differ, so only which files were changed counts.
    machines = {name: ":/" in name or value for name, value in authored_machines(sandbox.cluster).items()}
    return objects, pods, machines


def _steady(value: Any) -> Any:
    if isinstance(value, dict):
        # A rollout restart counts, but its time does not.
        return {
            key: key.endswith("/restartedAt") or _steady(item)
            for key, item in value.items()
            if key not in _UNSTEADY and not key.endswith("controller-uid")
        }
    if isinstance(value, list):
        return [_steady(item) for item in value if not (isinstance(item, dict) and is_injected(item))]
    return value
