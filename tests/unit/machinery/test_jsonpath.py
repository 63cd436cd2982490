from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.machinery.jsonpath import JsonPath, JsonPathError

DATA = {"items": [{"name": "a", "n": 1, "tags": ["x", "y"]}, {"name": "b)", "n": 2, "tags": []}], "a.b": None}

RENDERED = {
    "values are separated by spaces": ("{.items[*].name}", "a b)"),
    "a backslash hides a dot": (r"{.a\.b}", "null"),
    "a union goes branch by branch": ("{.items[*]['name','n']}", "a b) 1 2"),
    "a quoted parenthesis does not end a filter": ('{.items[?(@.name=="b)")].n}', "2"),
    "recursion finds a field at any depth": ("{..n}", "1 2"),
    "an empty range is skipped": ("{range .items[*]}{range .tags[*]}<{@}>{end};{end}", "<x><y>;;"),
    "a collection is printed as JSON": ("{.items[0].tags}", '["x","y"]'),
}
REFUSED = {
    "an index past the end": ("{.items[2]}", "array index out of bounds: index 2, length 2"),
    "a backward slice": ("{.items[1:0]}", "starting index 1 is greater than ending index 0"),
    "a step of zero": ("{.items[::0]}", "step must be > 0"),
    "ranges nested without end": ("{range @}" * 100, "nested more than 64 deep"),
    "filters nested without end": ("{.items" + "[?(@.a" * 2000 + ")]}", "unterminated filter"),
}


@pytest.mark.parametrize(("template", "expected"), RENDERED.values(), ids=RENDERED)
def test_rendering(template, expected):
    assert "".join(JsonPath(template).render(DATA)) == expected


@pytest.mark.parametrize(("template", "complaint"), REFUSED.values(), ids=REFUSED)
def test_refusals(template, complaint):
    with pytest.raises(JsonPathError, match=complaint):
        JsonPath(template).find(DATA)


PIECES = [*"{}[]().,:*@$'\"\\-01 ", "..", "[?(", ")]", "==", "<", ".items", ".n", "range ", "end", "}{"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=10))
def test_any_template_gives_text_or_its_own_error(pieces):
    with suppress(JsonPathError):
        assert all(isinstance(piece, str) for piece in JsonPath("{" + "".join(pieces) + "}").render(DATA))
