"""Round trips and laws that hold for whatever a parser accepts."""

import csv
import io
import json
import re
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from playground.cluster.kinds import BUILT_IN
from playground.limits import DEFAULT_LIMITS
from playground.machinery.errors import StatusError
from playground.machinery.objects import clone
from playground.machinery.patching.patches import apply_patch
from playground.machinery.quantity import canonical, parse_quantity
from playground.machinery.selectors import format_selector, matches, parse_field_selector, parse_selector
from playground.programs.kubectl import flags
from playground.programs.kubectl.jsonpath import JsonPath
from playground.programs.kubectl.manifests.dumping import to_yaml
from playground.programs.kubectl.manifests.yaml import load_documents
from tests.support.fuzzing import FLAGS, PARSERS, fuzzed, statements_of

KEYS = st.sampled_from(["a", "b", "c/d"])
VALUES = st.sampled_from(["", "1", "07", "x"])
TEXT = st.text(st.characters(codec="utf-8"), max_size=8) | PARSERS["manifests"].texts(4)


def json_values(keys, leaves):
    return st.recursive(
        leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3), max_leaves=8
    )


@fuzzed()
@given(st.lists(st.text('a ,"é', max_size=5), min_size=1), TEXT, st.integers(-(2**31), 2**31 - 1), st.lists(TEXT))
def test_flags_give_back_what_was_written(items, text, number, args):
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(items)
    words = [f"--list={line.getvalue()}", "-Ao", text, "--count", hex(number), "--env", text, "--", *args]
    found, rest, _ = flags.parse(words, FLAGS)
    assert (found.values, rest) == ({"list": items, "all": True, "output": text, "count": number, "env": [text]}, args)


REQUIREMENTS = st.one_of(
    st.builds(
        dict, key=KEYS, operator=st.sampled_from(["In", "NotIn"]), values=st.lists(VALUES, min_size=1, unique=True)
    ),
    st.builds(dict, key=KEYS, operator=st.sampled_from(["Gt", "Lt"]), values=st.sampled_from([["0"], ["7"]])),
    st.builds(dict, key=KEYS, operator=st.sampled_from(["Exists", "DoesNotExist"])),
)


@fuzzed()
@given(st.dictionaries(KEYS, VALUES, max_size=1), st.lists(REQUIREMENTS, max_size=2), st.dictionaries(KEYS, VALUES))
def test_a_printed_label_selector_picks_the_same(equal, requirements, labels):
    selector = {"matchLabels": equal, "matchExpressions": requirements}
    assert matches(parse_selector(format_selector(selector)), labels) == matches(selector, labels)


@fuzzed()
@given(st.lists(st.tuples(KEYS, st.text("a\\,=! ", max_size=6), st.booleans()), max_size=3))
def test_escaped_field_selectors_give_back_their_values(terms):
    escaped = [key + ("=" if equal else "!=") + re.sub(r"[\\,=]", r"\\\g<0>", value) for key, value, equal in terms]
    assert sorted(parse_field_selector(",".join(escaped))) == sorted(terms)


@fuzzed()
@given(st.from_regex(r"[-+]?[0-9]{1,17}(\.[0-9]{0,11})?([numk]|Ki|Gi|Ei|[eE]-?[12]?[0-9])?", fullmatch=True))
def test_a_quantitys_canonical_form_has_the_same_amount(text):
    assert parse_quantity(canonical(text)) == parse_quantity(text)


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


POD_SCHEMA = BUILT_IN.get("Pod").schema
POD = {
    "metadata": {"finalizers": ["a", "b"], "labels": {"a": "b"}},
    "spec": {"containers": [{"name": "a", "args": ["a"]}, {"name": "b", "env": [{"name": "a"}]}]},
}
FIELDS = ["metadata", "finalizers", "labels", "spec", "containers", "name", "env", "args", "a"]
DIRECTIVES = ["$patch", "$retainKeys", "$setElementOrder/containers", "$deleteFromPrimitiveList/finalizers"]
LEAVES = st.sampled_from([None, 1, True, "a", "b", "delete", "replace", "merge"])
ANYTHING = json_values(st.sampled_from(FIELDS + DIRECTIVES), LEAVES)
CONTAINERS = st.lists(ANYTHING | st.fixed_dictionaries({"name": LEAVES}, optional={"env": ANYTHING, "$patch": LEAVES}))
INSIDE = st.dictionaries(st.sampled_from(["containers", "finalizers", *DIRECTIVES]), CONTAINERS | ANYTHING, max_size=2)
POINTERS = st.lists(st.sampled_from([*FIELDS, "0", "-", "-1", "01", "~1", ""]), max_size=3).map(
    lambda steps: "".join(f"/{step}" for step in steps)
) | st.sampled_from(["/spec/containers/0", "/spec/containers/-", "/metadata/finalizers/-1", "/metadata/labels"])
OPERATIONS = st.fixed_dictionaries(
    {"op": st.sampled_from(["add", "remove", "replace", "move", "copy", "test"]), "path": POINTERS},
    optional={"from": POINTERS | LEAVES, "value": ANYTHING},
)
PATCHES = st.one_of(
    st.tuples(st.sampled_from(["strategic", "merge", "json"]), ANYTHING),
    st.tuples(st.sampled_from(["strategic", "merge"]), st.dictionaries(st.sampled_from(["spec", "metadata"]), INSIDE)),
    st.tuples(st.just("json"), st.lists(OPERATIONS, max_size=3)),
)


@fuzzed()
@given(PATCHES)
def test_a_patch_gives_an_object_or_a_status_and_changes_neither_of_its_inputs(typed):
    pod, patch = clone(POD), clone(typed[1])
    with suppress(StatusError):
        assert isinstance(apply_patch(POD_SCHEMA, pod, patch, typed[0]), dict)
    assert (pod, patch) == (POD, typed[1])


@fuzzed()
@given(st.dictionaries(st.sampled_from(FIELDS), json_values(st.sampled_from(FIELDS), LEAVES)))
def test_a_merge_patch_applied_twice_does_no_more(patch):
    once = apply_patch(POD_SCHEMA, POD, patch, "merge")
    assert apply_patch(POD_SCHEMA, once, patch, "merge") == once


@fuzzed()
@given(st.lists(st.sampled_from("abcd"), unique=True), st.sets(st.sampled_from("abcd")))
def test_a_strategic_patch_merges_containers_by_name_and_keeps_its_own_order(named, deleted):
    named = [name for name in named if name not in deleted]
    items = [{"name": name, "image": "x"} for name in named] + [{"name": name, "$patch": "delete"} for name in deleted]
    patch = {"spec": {"containers": items}}
    once = apply_patch(POD_SCHEMA, POD, patch, "strategic")
    assert sorted(each["name"] for each in once["spec"]["containers"]) == sorted({"a", "b", *named} - deleted)
    assert [each["name"] for each in once["spec"]["containers"] if "image" in each] == named
    assert apply_patch(POD_SCHEMA, once, patch, "strategic") == once


@fuzzed()
@given(st.sampled_from(["/metadata/labels/x~1y", "/spec/containers/0", "/metadata/finalizers/-1"]), ANYTHING)
def test_what_a_json_patch_adds_it_can_test_and_remove(path, value):
    operations = [{"op": name, "path": path, "value": value} for name in ("add", "test", "remove")]
    assert apply_patch(POD_SCHEMA, POD, operations, "json") == POD


COMMANDS = ["a", "a ';' \"&&\"", "a \\; é", "a | b", "(a; b)", "{ a && b; }", "a $(b || c)", "if a; then b; fi", "a=1"]


@fuzzed()
@given(st.lists(st.tuples(st.sampled_from([";", "&&", "||"]), st.sampled_from(COMMANDS)), max_size=6))
def test_a_line_is_cut_where_it_was_joined(rest):
    [found] = statements_of("a" + "".join(f" {connector} {text}" for connector, text in rest))
    assert [(connector, text.strip()) for connector, text in found] == [(";", "a"), *rest]
