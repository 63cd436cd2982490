"""Every parser ends soon, however long its input."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.support.capped import call
from tests.support.fuzzing import PARSERS, attempt, fuzzed

LENGTH = 60_000
"""Linear work on this much takes a small part of the worker's cap, and quadratic work many times the cap."""
SLOW = {
    "a filter with many quotes": ("JSONPath", '{[?("' + '"' * 200_000),
    "a list with a late quote": ("flags", "--list=" + "," * 500_000 + '"'),
    "many heredocs in a line that is refused": ("statements", "cat <<a " * 15_000),
}


@pytest.fixture(scope="module", autouse=True)
def imports(worker):
    """So that no test pays for them."""
    call(worker, attempt, "quantities", "1", seconds=30)


@pytest.mark.parametrize("name", PARSERS)
@settings(fuzzed(10), phases=[Phase.generate])
@given(st.data())
def test_a_long_repetition_is_parsed_or_refused_within_the_cap(worker, name, data):
    texts = PARSERS[name].texts(3)
    start, repeated, end = data.draw(st.tuples(texts, texts.filter(bool), texts))
    call(worker, attempt, name, start + repeated * (LENGTH // len(repeated)) + end, seconds=2)


@pytest.mark.parametrize(("name", "text"), SLOW.values(), ids=SLOW)
def test_a_text_that_once_took_quadratic_time_is_done_within_the_cap(worker, name, text):
    call(worker, attempt, name, text, seconds=2)
