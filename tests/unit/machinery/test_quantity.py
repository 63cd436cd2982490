from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.machinery.quantity import QuantityError, canonical, format_quantity, milli, parse_quantity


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
