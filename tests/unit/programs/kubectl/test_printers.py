import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.limits import DEFAULT_LIMITS
from playground.machinery.manifests.dumping import to_yaml
from playground.programs.kubectl.printers.go_template import GoTemplate, GoTemplateError
from playground.programs.kubectl.printers.json import to_json
from playground.programs.kubectl.printers.tabwriter import align, align_table

YAML = {
    "a word that reads as a boolean is quoted": ({"a": "y"}, 'a: "y"\n'),
    "a number in a string is quoted": ({"a": "1e3"}, 'a: "1e3"\n'),
    "an impossible date is plain text": ({"a": "2024-13-01"}, "a: 2024-13-01\n"),
    "a whole float loses its point": ({"a": 2.0}, "a: 2\n"),
    "digits in keys sort as numbers": ({"p10": 1, "p2": None}, "p2: null\np10: 1\n"),
    "kept blank lines bring no end marker": ({"a": "b\n\n"}, "a: |+\n  b\n\n"),
    "empty collections stay on their line": ({"a": [], "b": {}}, "a: []\nb: {}\n"),
}


@pytest.mark.parametrize(("value", "expected"), YAML.values(), ids=YAML)
def test_yaml(value, expected):
    assert to_yaml(value) == expected


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.dictionaries(st.text(), st.lists(st.text() | st.text(" \n\ta:#'\"-"))))
def test_yaml_keeps_every_string(value):
    assert yaml.load(to_yaml(value), yaml.CBaseLoader) == value


def test_json_escapes_html_and_can_keep_the_order_given():
    assert to_json({"b": "<é>", "a": []}, sort_keys=False) == '{\n    "b": "\\u003cé\\u003e",\n    "a": []\n}\n'


def test_a_line_without_tabs_ends_a_column():
    assert align("a:\t1\nlong:\t2\nbreak\nb:\t3\n") == "a:     1\nlong:  2\nbreak\nb:  3\n"


def test_remembered_columns_never_grow_narrower():
    widths = []
    align_table("long-name\tx\n", widths)
    assert align_table("a\tx\n", widths) == "a           x\n"


REFUSED_TEMPLATES = {
    "Python's methods are out of reach": ("{{.kind.upper}}", "can't evaluate field upper"),
    "padding is bounded": ('{{printf "%999999999d" 1}}', "limit of 1048576 bytes"),
    "padding given as an argument is bounded": ('{{printf "%*d" 999999999 1}}', "limit of 1048576 bytes"),
    "a string cannot double for ever": ('{{$a := "a"}}{{range 99}}{{$a = print $a $a}}{{end}}', "limit of 1048576"),
    "output is bounded": ('{{range 99}}{{printf "%99999d" 1}}{{end}}', "budget exceeded"),
    "recursion is bounded": ('{{define "a"}}{{template "a"}}{{end}}{{template "a"}}', "budget exceeded"),
    "nesting is bounded": ("{{" + "(" * 2000 + "1" + ")" * 2000 + "}}", "nesting limit"),
}


@pytest.mark.parametrize(("source", "complaint"), REFUSED_TEMPLATES.values(), ids=REFUSED_TEMPLATES)
def test_go_template_limits(source, complaint):
    with pytest.raises(GoTemplateError, match=complaint):
        GoTemplate(source, DEFAULT_LIMITS, allow_missing_keys=True).execute({"kind": "Pod"}, [].append)
