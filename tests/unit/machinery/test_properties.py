"""Round trips and laws that hold for any selector, quantity or patch."""

import re
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from playground.cluster.kinds import BUILT_IN
from playground.machinery.errors import StatusError
from playground.machinery.objects import clone
from playground.machinery.patching.patches import apply_patch
from playground.machinery.quantity import canonical, parse_quantity
from playground.machinery.selectors import format_selector, matches, parse_field_selector, parse_selector
from tests.support.fuzzing import fuzzed, json_values

KEYS = st.sampled_from(["a", "b", "c/d"])
VALUES = st.sampled_from(["", "1", "07", "x"])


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
