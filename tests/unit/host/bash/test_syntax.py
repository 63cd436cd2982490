from hypothesis import given
from hypothesis import strategies as st

from tests.support.fuzzing import fuzzed, statements_of

COMMANDS = ["a", "a ';' \"&&\"", "a \\; é", "a | b", "(a; b)", "{ a && b; }", "a $(b || c)", "if a; then b; fi", "a=1"]


@fuzzed()
@given(st.lists(st.tuples(st.sampled_from([";", "&&", "||"]), st.sampled_from(COMMANDS)), max_size=6))
def test_a_line_is_cut_where_it_was_joined(rest):
    [found] = statements_of("a" + "".join(f" {connector} {text}" for connector, text in rest))
    assert [(connector, text.strip()) for connector, text in found] == [(";", "a"), *rest]
