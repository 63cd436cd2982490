import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.limits import DEFAULT_LIMITS, Limits
from playground.machinery.manifests.json import load_json
from playground.machinery.manifests.yaml import ManifestSyntaxError, load_documents

JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=10,
)


def load(text, limits=DEFAULT_LIMITS):
    return list(load_documents(text.encode(), limits))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_names_the_encoding(encoding):
    content = "\ufeffnote: 크기\r\n---\r\nsize: 2\r\n".encode(encoding)
    assert list(load_documents(content, DEFAULT_LIMITS)) == [{"note": "크기"}, {"size": 2}]


def test_documents_before_a_syntax_error_are_yielded_and_lines_count_from_the_separator():
    documents = load_documents(b"a: 1\n---\nb: 1\nc: d: e\n", DEFAULT_LIMITS)
    assert next(documents) == {"a": 1}
    with pytest.raises(ManifestSyntaxError, match="line 2: mapping values are not allowed"):
        next(documents)


def test_an_alias_is_a_copy():
    [document] = load("a: &a {b: 1}\nc: *a")
    document["a"]["b"] = 2
    assert document["c"] == {"b": 1}


TOO_DEEP = {
    "flow sequences": "[" * 100_000,
    "block mappings": "".join(" " * level + "a:\n" for level in range(100)),
    "JSON objects": '{"a":' * 100_000,
    "an alias that is nested further": f"a: &a {'[' * 40}{']' * 40}\nb: {'[' * 40}*a{']' * 40}",
}


@pytest.mark.parametrize("text", TOO_DEEP.values(), ids=TOO_DEEP)
def test_nesting_is_limited(text):
    with pytest.raises(ManifestSyntaxError, match="limit of 64 levels"):
        load(text)


def test_nesting_may_reach_the_limit():
    assert load("[[[]]]", Limits(yaml_depth=3)) == [[[[]]]]


BOMBS = {
    "aliases of aliases": "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(50)),
    "merges of merges": "a0: &a0 {x: 1}\n"
    + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(25)),
    "one long text, many times": f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 500}]",
}


@pytest.mark.parametrize("text", BOMBS.values(), ids=BOMBS)
def test_an_alias_bomb_is_refused(text):
    with pytest.raises(ManifestSyntaxError, match="excessive aliasing"):
        load(text)


JSON_MISTAKES = {
    "a comma before the brace": ('{"a":1,}', "invalid character '}' looking for beginning of object key string"),
    "single quotes": ("{'a':1}", r"invalid character '\'' looking for beginning of object key string"),
    "a missing comma": ("[1 2]", "invalid character '2' after array element"),
    "a bare word": ('{"a":nginx}', "invalid character 'g' in literal null (expecting 'u')"),
    "a line break in a string": ('"a\nb"', r"invalid character '\n' in string literal"),
    "an unknown escape": (r'"\q"', "invalid character 'q' in string escape code"),
    "a point without digits": ("[1.]", "invalid character ']' after decimal point in numeric literal"),
    "an early end": ('{"a":', "unexpected end of JSON input"),
}


@pytest.mark.parametrize(("text", "message"), JSON_MISTAKES.values(), ids=JSON_MISTAKES)
def test_json_mistakes_get_gos_words(text, message):
    with pytest.raises(ManifestSyntaxError) as raised:
        load_json(text, DEFAULT_LIMITS)
    assert str(raised.value) == message


@settings(derandomize=True, deadline=None)
@given(JSON_VALUES, st.booleans())
def test_json_is_read_as_the_standard_library_wrote_it(value, ascii_only):
    assert load_json(json.dumps(value, ensure_ascii=ascii_only), DEFAULT_LIMITS) == value


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from([*"{}[]:,-?\"'\\\n\t #|>0._xé", "&a ", "*a", "<<", "!!int ", "---", ": "]), max_size=14)
)
def test_any_text_gives_json_data_or_a_syntax_error(pieces):
    with suppress(ManifestSyntaxError):
        documents = load("".join(pieces))
        assert json.loads(json.dumps(documents, allow_nan=False)) == documents
