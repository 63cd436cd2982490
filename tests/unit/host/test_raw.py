from hypothesis import example, given
from hypothesis import strategies as st

from playground.host.raw import as_bytes, as_text, for_bashkit, from_bashkit


@given(st.binary())
@example("é\uef80\uefff".encode() + b"\xff\xee\xbe")
def test_bytes_come_back_exactly(content):
    assert as_bytes(as_text(content).encode().decode()) == content
    assert from_bashkit(for_bashkit(content)) == content
