import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.cluster.kinds import BUILT_IN
from playground.machinery.patching.patches import apply_patch
from playground.programs.kubectl.writing.patch_maker import PatchError, three_way_patch, two_way_patch

POD = BUILT_IN.get("Pod").schema


def pod(*containers, **metadata):
    return {"metadata": metadata, "spec": {"containers": list(containers)}}


def strategy(**fields):
    return {"spec": {"strategy": fields}}


THREE_WAY = {
    "a label dropped from the manifest goes, and one set by hand stays": (
        "Pod",
        pod(labels={"a": "1", "b": "2"}),
        pod(labels={"a": "1"}),
        pod(labels={"a": "1", "b": "2", "manual": "3"}),
        {"metadata": {"labels": {"b": None}}},
    ),
    "defaults are no change": (
        "Pod",
        pod({"name": "a"}),
        pod({"name": "a"}),
        pod({"name": "a", "imagePullPolicy": "Always"}),
        {},
    ),
    "a change and a removal in one container become one item, and deletions come last": (
        "Pod",
        pod({"name": "old"}, {"name": "a", "image": "1", "tty": True}),
        pod({"name": "a", "image": "2"}),
        pod({"name": "old"}, {"name": "a", "image": "1", "tty": True}),
        {
            "spec": {
                "$setElementOrder/containers": [{"name": "a"}],
                "containers": [{"name": "a", "image": "2", "tty": None}, {"name": "old", "$patch": "delete"}],
            }
        },
    ),
    "a new strategy type clears the defaults of the old one": (
        "Deployment",
        {},
        strategy(type="Recreate"),
        strategy(type="RollingUpdate", rollingUpdate={"maxSurge": "25%"}),
        strategy(type="Recreate", **{"$retainKeys": ["type"]}),
    ),
    "finalizers merge as a set": (
        "Pod",
        pod(finalizers=["a", "b"]),
        pod(finalizers=["b", "c"]),
        pod(finalizers=["a", "b"]),
        {
            "metadata": {
                "$deleteFromPrimitiveList/finalizers": ["a"],
                "$setElementOrder/finalizers": ["b", "c"],
                "finalizers": ["c"],
            }
        },
    ),
}


@pytest.mark.parametrize(("kind", "last_applied", "wanted", "live", "patch"), THREE_WAY.values(), ids=THREE_WAY)
def test_three_way_patch(kind, last_applied, wanted, live, patch):
    assert three_way_patch(BUILT_IN.get(kind).schema, last_applied, wanted, live) == patch


def test_without_overwrite_only_a_field_that_both_changed_conflicts():
    last_applied, live = pod(labels={"a": "1", "b": "1"}), pod(labels={"a": "1", "b": "2"})
    wanted = pod(labels={"a": "3", "b": "2"})
    assert three_way_patch(POD, last_applied, wanted, live, overwrite=False) == {"metadata": {"labels": {"a": "3"}}}
    with pytest.raises(PatchError, match="conflicts with changes made from original to current"):
        three_way_patch(POD, last_applied, pod(labels={"a": "1", "b": "3"}), live, overwrite=False)


def test_an_item_needs_its_merge_key():
    with pytest.raises(PatchError, match=r"map: map\[image:x\] does not contain declared merge key: name"):
        two_way_patch(POD, pod({"name": "a"}), pod({"image": "x"}))


def named(**optional):
    items = st.fixed_dictionaries({"name": st.sampled_from("abcd")}, optional=optional)
    return st.lists(items, min_size=1, max_size=3, unique_by=lambda item: item["name"])


WORDS = st.sampled_from("xyz")
CONTAINERS = named(image=WORDS, args=st.lists(WORDS, min_size=1, max_size=2), env=named(value=WORDS))
PODS = CONTAINERS.map(lambda containers: pod(*containers))


@settings(derandomize=True, deadline=None)
@given(PODS, PODS)
def test_the_server_turns_each_patch_into_the_wanted_object(before, after):
    assert apply_patch(POD, before, two_way_patch(POD, before, after), "strategic") == after
    assert apply_patch(POD, before, three_way_patch(POD, before, after, before), "strategic") == after
