import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.machinery.selectors import SelectorError, format_selector, matches, parse_selector


@pytest.mark.parametrize(
    ("text", "selected"),
    [
        ("", True),
        ("app=web", True),
        ("app==web, size>2", True),
        ("size<3", False),
        ("app=web,app=db", False),
        ("tier!=front", True),
        ("app in (db, web)", True),
        ("app notin (web)", False),
        ("app,!tier", True),
        ("tier=", False),
    ],
)
def test_a_selector_picks_by_labels_and_survives_printing(text, selected):
    labels = {"app": "web", "size": "3"}
    selector = parse_selector(text)
    assert matches(selector, labels) is selected
    assert matches(parse_selector(format_selector(selector)), labels) is selected


def test_an_absent_selector_picks_nothing():
    assert not matches(None, {})


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["a", "1", " in ", " notin ", *"=!(),<> "])).map("".join))
def test_any_text_is_a_selector_or_a_selector_error(text):
    try:
        selector = parse_selector(text)
    except SelectorError:
        return
    assert matches(selector, {"a": "1"}) == matches(parse_selector(format_selector(selector)), {"a": "1"})
