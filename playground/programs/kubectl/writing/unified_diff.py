"""The hunks of `diff -u`. Where several diffs are equally short, difflib picks another than GNU diff does."""

from collections.abc import Iterator
from itertools import pairwise

from playground.programs.kubectl.errors import KubectlError

CONTEXT = 3
MAX_MOVED_LINES = 1000
"""The search takes the square of their number. Lines that only one side has do not count."""


def hunks(
    old: list[str], new: list[str], changed: tuple[set[int], set[int]] | None = None, context: int = CONTEXT
) -> Iterator[str]:
    """Lines keep their line ends, in the texts and in the result."""
    removed, added = changed or changed_lines(old, new)
    lines: list[tuple[str, int, int]] = []
    x = y = 0
    while x < len(old) or y < len(new):
        mark = "-" if x in removed else "+" if y in added else " "
        lines.append((mark + (new[y] if mark == "+" else old[x]), x, y))
        x, y = x + (mark != "+"), y + (mark != "-")
    changes = [place for place, (text, _, _) in enumerate(lines) if text[0] != " "]
    gaps = [(before, after) for before, after in pairwise(changes) if after - before > 2 * context + 1]
    firsts, lasts = changes[:1] + [after for _, after in gaps], [before for before, _ in gaps] + changes[-1:]
    for first, last in zip(firsts, lasts, strict=True):
        hunk = lines[max(first - context, 0) : last + context + 1]
        old_count, new_count = (sum(text[0] != other for text, _, _ in hunk) for other in "+-")
        yield f"@@ -{_span(hunk[0][1], old_count)} +{_span(hunk[0][2], new_count)} @@\n"
        yield from (text for text, _, _ in hunk)


def _span(start: int, count: int) -> str:
    return str(start + 1) if count == 1 else f"{start + bool(count)},{count}"


def _common_length(left: list[str], right: list[str]) -> int:
    pairs = enumerate(zip(left, right, strict=False))
    return next((place for place, (ours, theirs) in pairs if ours != theirs), min(len(left), len(right)))


def changed_lines(old: list[str], new: list[str]) -> tuple[set[int], set[int]]:
    """The places of those that are removed, and of those that are added."""
    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    head, tail = max(head - CONTEXT, 0), max(tail - CONTEXT, 0)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    # A line that only one side has is changed for sure, and leaving it out keeps the search short.
    shared = set(old) & set(new)
    old_places, new_places = ([place for place, line in enumerate(side) if line in shared] for side in (old, new))
    kept = list(_matches([old[place] for place in old_places], [new[place] for place in new_places], 0, 0))
    removed = set(range(len(old))) - {old_places[x] for x, _ in kept}
    added = set(range(len(new))) - {new_places[y] for _, y in kept}
    _slide(old, removed, added)
    _slide(new, added, removed)
    return {place + head for place in removed}, {place + head for place in added}


def _matches(old: list[str], new: list[str], x: int, y: int) -> Iterator[tuple[int, int]]:
    """The places of a longest common subsequence, by Myers' halving; the slices start at `x` and `y`."""
    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    yield from ((x + step, y + step) for step in range(head))
    yield from ((x + len(old) - 1 - step, y + len(new) - 1 - step) for step in range(tail))
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if old and new:
        across, down = _middle(old, new)
        yield from _matches(old[:across], new[:down], x + head, y + head)
        yield from _matches(old[across:], new[down:], x + head + across, y + head + down)


def _middle(old: list[str], new: list[str]) -> tuple[int, int]:
    """Where a shortest path from the start meets one from the end. Each is kept as its x on the diagonal x - y."""
    width, height = len(old), len(new)
    last = width - height
    forward, backward = {0: 0}, {last: width}

    def diagonals(centre: int, edits: int) -> Iterator[int]:
        return (each for each in range(centre + edits, centre - edits - 1, -2) if -height <= each <= width)

    for edits in range(1, MAX_MOVED_LINES + 1):
        for diagonal in diagonals(0, edits):
            x = max(forward.get(diagonal - 1, -1) + 1, forward.get(diagonal + 1, -1))
            while x < width and x - diagonal < height and old[x] == new[x - diagonal]:
                x += 1
            forward[diagonal] = x
            if last % 2 and diagonal in backward and backward[diagonal] <= x:
                return x, x - diagonal
        for diagonal in diagonals(last, edits):
            x = min(backward.get(diagonal - 1, width + 1), backward.get(diagonal + 1, width + 2) - 1)
            while x > 0 and x - diagonal > 0 and old[x - 1] == new[x - diagonal - 1]:
                x -= 1
            backward[diagonal] = x
            if not last % 2 and diagonal in forward and x <= forward[diagonal]:
                return x, x - diagonal
    raise KubectlError(f"exceeded the playground's limit of {MAX_MOVED_LINES} moved lines in one diff")


def _slide(lines: list[str], changed: set[int], other_changed: set[int]) -> None:
    """Move each run of changed lines to join its neighbours, then to face a change on the other side, or else down."""
    # A change is known by how many unchanged lines precede it, which is the same on both sides.
    facing = {place - count for count, place in enumerate(sorted(other_changed))}
    end = unchanged = 0

    def move(source: int, destination: int) -> None:
        nonlocal unchanged
        changed.remove(source)
        changed.add(destination)
        unchanged += 1 if destination > source else -1

    while end < len(lines):
        if end not in changed:
            end, unchanged = end + 1, unchanged + 1
            continue
        start, length, best_end = end, 0, None
        while end in changed:
            end += 1
        while length != end - start:
            length = end - start
            while start and lines[start - 1] == lines[end - 1]:
                start, end = start - 1, end - 1
                move(end, start)
                while start - 1 in changed:
                    start -= 1
            best_end = end if unchanged in facing else None
            while end < len(lines) and lines[start] == lines[end]:
                move(start, end)
                start += 1
                while end in changed:
                    end += 1
                best_end = end if unchanged in facing else best_end
        while best_end is not None and end > best_end:
            start, end = start - 1, end - 1
            move(end, start)
