"""The tables and figures of docs/teaching.md. A browser test follows its first class."""

import re

import pytest

from playground.web.teach import board, models, recovery, roster, stuck
from playground.web.teach.export import as_text
from playground.web.teach.views.learners import GUESSES
from tests.support.paths import ROOT

TEXT = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("heading", "function"), [("Grouped as", stuck.generalised), ("Exported as", as_text)])
def test_a_table_s_examples_come_out_as_it_says(heading, function):
    examples = dict(re.findall(r"\| `(.+?)` \| `(.+?)` \|", TEXT.partition(heading)[2].partition("\n\n")[0]))
    assert examples
    assert {given: function(given) for given in examples} == examples


def test_its_limits_are_the_real_ones():
    for phrase in [
        f"After {GUESSES.tries} in {GUESSES.window.seconds // 60} minutes",
        f"Up to {models.LONGEST_NAME} characters",
        f"Up to {roster.MOST_MEMBERS:,} learners",
        f"After {board.AWAY_AFTER_MS // 60_000} minutes without input",
        f"on it for {stuck.STUCK_AFTER_MS // 60_000} minutes",
        f"for {recovery.LIFETIME.total_seconds() / 3600:.0f} hours",
    ]:
        assert phrase in TEXT
