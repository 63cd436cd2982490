import pytest

from playground.machinery.go.json_syntax import object_error


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"auths": {}}', ""),
        ("", "unexpected end of JSON input"),
        ('{"a": "b', "unexpected end of JSON input"),
        ("nul", "invalid character ' ' in literal null (expecting 'l')"),
        ('{"a": [1 2]}', "invalid character '2' after array element"),
        ('{"a": NaN}', "invalid character 'N' looking for beginning of value"),
        ("{'a': 1}", r"invalid character '\'' looking for beginning of object key string"),
        ("[]", "json: cannot unmarshal array into Go value of type map[string]interface {}"),
        pytest.param("[" * 100_000, "exceeded max depth", id="deep"),
    ],
)
def test_a_text_that_holds_no_object_gets_gos_words(text, message):
    assert object_error(text) == message
