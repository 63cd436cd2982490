"""Every parser, in whichever package, ends with a result or its own error."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.fuzzing import PARSERS, attempt, fuzzed


@pytest.mark.parametrize("name", PARSERS)
@fuzzed()
@given(st.data())
def test_any_text_is_parsed_or_refused(name, data):
    attempt(name, data.draw(PARSERS[name].texts()))
