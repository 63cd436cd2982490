"""Finding each tip, and its place in the output."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from playground.host.output import OUTPUT, Chunk
from playground.insight.tips import command_line, extensions, fields, names, pasting, refusals, yaml_syntax
from playground.insight.tips.failure import FailedCommand
from playground.insight.tips.notices import notices
from playground.messages import Message
from playground.sandbox.outcome import Outcome
from playground.sandbox.sandbox import Sandbox

RULES = (
    refusals.api_down,
    pasting.in_arguments,
    pasting.in_manifests,
    yaml_syntax.tab,
    yaml_syntax.broken_structure,
    command_line.verb,
    command_line.flag,
    command_line.resource_type,
    command_line.taint,
    extensions.refusal,
    extensions.undefined_kind,
    extensions.missing_subresource,
    fields.kind_and_version,
    fields.against_schema,
    extensions.undeclared_field,
    names.missing_file,
    names.missing_object,
    refusals.immutable,
    refusals.selector,
    refusals.overwrite,
    refusals.drain,
)
"""The first rule that gives a tip explains the error."""

OutputPlace = tuple[int, int]
"""A chunk's number, and an offset in its text. The number after the last stands for the end of the output."""


def with_tips(sandbox: Sandbox, outcome: Outcome) -> Outcome:
    chunks = outcome.chunks
    places: dict[int, dict[int, list[Chunk]]] = defaultdict(lambda: defaultdict(list))
    given: set[str] = set()
    for (number, offset), message in (*_of_kubectl(sandbox, outcome, chunks), *_of_shell(chunks)):
        if message.worded() not in given:
            given.add(message.worded())
            places[number][offset].append(Chunk("tip", message.text, values=message.values or None))
    if not places:
        return replace(outcome, invocations=[])
    pieces = (list(_cut(chunk, places.get(number, {}))) for number, chunk in enumerate(chunks))
    frames = [replace(frame, chunks=[each for _ in frame.chunks for each in next(pieces)]) for frame in outcome.frames]
    frames[-1].chunks.extend(places[len(chunks)][0])
    return replace(outcome, frames=frames, invocations=[])


def _of_kubectl(sandbox: Sandbox, outcome: Outcome, chunks: list[Chunk]) -> Iterator[tuple[OutputPlace, Message]]:
    cursor = (0, 0)
    for invocation in outcome.invocations:
        # An error that was sent elsewhere is not on the screen, and gets no tip.
        if place := _after(invocation.stderr, chunks, cursor):
            cursor = place
            failure = FailedCommand(sandbox, invocation)
            messages = next(filter(None, (list(rule(failure)) for rule in RULES)), [])
            yield from ((place, message) for message in messages)
        if messages := list(notices(sandbox.cluster, invocation.changes)):
            place = _after(invocation.stdout, chunks, cursor) or (len(chunks), 0)
            yield from ((place, message) for message in messages)


def _of_shell(chunks: list[Chunk]) -> Iterator[tuple[OutputPlace, Message]]:
    for number, chunk in enumerate(chunks):
        if chunk.stream == "stderr":
            yield from (((number, end), message) for end, message in pasting.in_unknown_commands(chunk.text))


def _after(printed: str, chunks: list[Chunk], cursor: OutputPlace) -> OutputPlace | None:
    """Where the last line of what a command printed ends."""
    if not printed.strip():
        return None
    last_line = printed[printed.rstrip().rfind("\n") + 1 :]
    first, start = cursor
    for number, chunk in enumerate(chunks[first:], first):
        if chunk.stream in OUTPUT:
            for text in (printed, last_line):
                if (at := chunk.text.find(text, start if number == first else 0)) >= 0:
                    return number, at + len(text)
    return None


def _cut(chunk: Chunk, tips: dict[int, list[Chunk]]) -> Iterator[Chunk]:
    start = 0
    for offset in sorted(tips):
        yield chunk._replace(text=chunk.text[start:offset])
        yield from tips[offset]
        start = offset
    if not tips or chunk.text[start:]:
        yield chunk._replace(text=chunk.text[start:])
