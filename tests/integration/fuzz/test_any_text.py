"""Every parser ends, soon, with a result or its own error."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.support.capped import call
from tests.support.fuzzing import PARSERS, attempt, fuzzed

LENGTH = 60_000
"""Linear work on this much takes a small part of the worker's cap, and quadratic work many times the cap."""


@pytest.mark.parametrize("name", PARSERS)
@fuzzed()
@given(st.data())
def test_any_text_is_parsed_or_refused(name, data):
    attempt(name, data.draw(PARSERS[name].texts()))


@pytest.mark.parametrize("name", PARSERS)
@settings(fuzzed(10), phases=[Phase.generate])
@given(st.data())
def test_a_long_repetition_is_parsed_or_refused_within_the_cap(worker, name, data):
    texts = PARSERS[name].texts(3)
    start, repeated, end = data.draw(st.tuples(texts, texts.filter(bool), texts))
    call(worker, attempt, name, start + repeated * (LENGTH // len(repeated)) + end, seconds=2)
