"""What kubectl prints or is given, it reads back."""

import csv
import io
import json

from hypothesis import given
from hypothesis import strategies as st

from playground.limits import DEFAULT_LIMITS
from playground.machinery.jsonpath import JsonPath
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.manifests.yaml import load_documents
from playground.programs.kubectl import flags
from tests.support.fuzzing import FLAGS, PARSERS, fuzzed, json_values

TEXT = st.text(st.characters(codec="utf-8"), max_size=8) | PARSERS["manifests"].texts(4)


@fuzzed()
@given(st.lists(st.text('a ,"é', max_size=5), min_size=1), TEXT, st.integers(-(2**31), 2**31 - 1), st.lists(TEXT))
def test_flags_give_back_what_was_written(items, text, number, args):
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(items)
    words = [f"--list={line.getvalue()}", "-Ao", text, "--count", hex(number), "--env", text, "--", *args]
    found, rest, _ = flags.parse(words, FLAGS)
    assert (found.values, rest) == ({"list": items, "all": True, "output": text, "count": number, "env": [text]}, args)


@fuzzed()
@given(json_values(st.sampled_from(["a", "b.c", "d/e-f", "é"]), st.integers() | st.booleans()), st.data())
def test_a_jsonpath_leads_to_the_value_that_it_spells(document, data):
    path, value = "", document
    while isinstance(value, dict | list) and value:
        if isinstance(value, dict):
            key = data.draw(st.sampled_from(sorted(value)))
            path += data.draw(st.sampled_from([".{}", "['{}']"])).format(key.replace(".", "\\."))
        else:
            key = data.draw(st.integers(-len(value), len(value) - 1))
            path += f"[{key}]"
        value = value[key]
    assert JsonPath(f"{{${path}}}").find(document) == [[value]]


@fuzzed()
@given(st.dictionaries(TEXT, json_values(TEXT, TEXT | st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1))))
def test_printed_yaml_and_json_are_read_back(document):
    for text in (to_yaml(document), json.dumps(document)):
        assert list(load_documents(text.encode(), DEFAULT_LIMITS)) == [document]
