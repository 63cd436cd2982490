import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.programs.kubectl.writing.unified_diff import hunks

# Each letter is a line. The expected hunks are those of GNU diff.
CASES = {
    "equal texts have no hunk": ("abc", "abc", []),
    "a new file starts at line 0": ("", "a", ["@@ -0,0 +1 @@\n", "+a"]),
    "an insertion that could stand in two places goes down": ("ab", "aab", ["@@ -1,2 +1,3 @@\n", " a", "+a", " b"]),
    "changes seven lines apart are two hunks": (
        "x1234567y",
        "1234567",
        ["@@ -1,4 +1,3 @@\n", "-x", " 1", " 2", " 3", "@@ -6,4 +5,3 @@\n", " 5", " 6", " 7", "-y"],
    ),
}


@pytest.mark.parametrize(("old", "new", "expected"), CASES.values(), ids=CASES)
def test_hunks(old, new, expected):
    assert list(hunks(list(old), list(new))) == expected


def longest_common(old, new):
    lengths = [0] * (len(new) + 1)
    for line in old:
        above, lengths = lengths, [0]
        for place, other in enumerate(new):
            lengths.append(above[place] + 1 if line == other else max(above[place + 1], lengths[place]))
    return lengths[-1]


@settings(derandomize=True, deadline=None)
@given(st.text("abc", max_size=20), st.text("abc", max_size=20))
def test_the_hunks_are_a_shortest_way_from_old_to_new(old, new):
    rebuilt, place, removed = "", 0, 0
    for line in hunks(list(old), list(new)):
        if line.startswith("@@"):
            start = max(int(line.split()[1][1:].partition(",")[0]) - 1, 0)
            rebuilt, place = rebuilt + old[place:start], start
        else:
            rebuilt += line[1] if line[0] != "-" else ""
            place += line[0] != "+"
            removed += line[0] == "-"
    assert rebuilt + old[place:] == new
    assert removed == len(old) - longest_common(old, new)
