from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.cluster.api.durations import human_duration
from playground.cluster.api.quantity import QuantityError, canonical, format_quantity, milli, parse_quantity
from playground.cluster.api.selectors import SelectorError, format_selector, matches, parse_selector


@pytest.mark.parametrize(
    ("given_as", "written"),
    [(0.25, "250m"), ("1000m", "1"), ("1.5Gi", "1536Mi"), ("1024Ki", "1Mi"), ("2000", "2k"), ("1.5e3", "1500")],
)
def test_a_quantity_is_written_in_its_canonical_form(given_as, written):
    assert canonical(given_as) == written


def test_millis_are_rounded_up():
    assert milli("100u") == 1


@pytest.mark.parametrize("text", ["", "1GB", "1 Gi", "1KiB", "1e999999999", "9" * 5000])
def test_a_malformed_or_huge_quantity_is_refused(text):
    with pytest.raises(QuantityError):
        parse_quantity(text)


@settings(derandomize=True, deadline=None)
@given(st.integers(-(10**18), 10**18), st.sampled_from([1, 1000]), st.booleans())
def test_a_formatted_quantity_keeps_its_amount(number, divisor, binary):
    amount = Fraction(number, divisor)
    assert parse_quantity(format_quantity(amount, binary)) == amount


@pytest.mark.parametrize(
    ("seconds", "shown"),
    [
        (-2, "<invalid>"),
        (-1, "0s"),
        (119, "119s"),
        (120, "2m"),
        (599, "9m59s"),
        (659, "10m"),
        (3 * 3600 + 60, "3h1m"),
        (47 * 3600, "47h"),
        (49 * 3600, "2d1h"),
        (400 * 86400, "400d"),
        (731 * 86400, "2y1d"),
        (9 * 366 * 86400, "9y"),
    ],
)
def test_an_age_loses_precision_as_it_grows(seconds, shown):
    assert human_duration(seconds * 1000) == shown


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
