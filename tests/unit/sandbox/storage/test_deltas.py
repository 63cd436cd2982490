import random

import pytest

from playground.host.tree import Entry
from playground.machinery.objects import clone, to_json
from playground.sandbox.storage import parts
from playground.sandbox.storage.packing import FormatError, bodies, is_delta, joined
from playground.sandbox.storage.parts import SavedPart, snapshot, unpack


def any_value(dice, depth=0):
    kind = dice.randrange(4 if depth < 4 else 2)
    if kind == 2:
        return [any_value(dice, depth + 1) for _ in range(dice.randrange(3))]
    if kind == 3:
        return {dice.choice(["a", "b", "set", "remove", ""]): any_value(dice, depth + 1) for _ in range(4)}
    return dice.choice([None, 0, False, 1, True, 1.0, 2**70, "", "学習者\n", "ab" * dice.randrange(50)])


def change_in_place(dice, data):
    key = dice.choice([*data, "a", "b", "c"])
    if isinstance(data.get(key), dict) and dice.random() < 0.7:
        change_in_place(dice, data[key])
    elif key in data and dice.random() < 0.5:
        value = data.pop(key)
        data |= {key: value} if dice.random() < 0.5 else {}
    else:
        data[key] = any_value(dice)
    return data


def change_cluster(dice, data):
    pods = dict(data["objects"].get("Pod", {}))
    pods.pop(dice.choice("abcd"), None)
    pods[dice.choice("abcd")] = {"spec": any_value(dice)}
    data["objects"] = {"Pod": pods} if dice.random() < 0.9 else {}
    data["writes"] = data["writes"][dice.randrange(3) :] + [(dice.randrange(3), "w") for _ in range(dice.randrange(4))]
    if dice.random() < 0.1:
        dice.shuffle(data["writes"])
    change_in_place(dice, data["memory"]["job"])
    data["unforeseen"] = any_value(dice)
    return data


def change_files(dice, tree):
    tree, path = dict(tree), dice.choice("abcd")
    old = (tree.pop(path) if dice.random() < 0.5 else tree[path]).content if path in tree else b""
    start, end = sorted(dice.randrange(len(old) + 1) for _ in range(2))
    content = old[:start] + bytes(dice.choices(b"\0\n\xff", k=dice.randrange(9))) + old[end:]
    return tree | {path: Entry("file", dice.choice([0o644, 0o700]), content)} if dice.random() < 0.9 else tree


def exactly(data):
    """Unlike `==`, this tells 1 from True and minds the order of keys."""
    return repr(data)


@pytest.mark.parametrize(
    ("name", "start", "change"),
    [
        ("shell", {}, change_in_place),
        ("cluster", {"objects": {}, "writes": [], "memory": {"job": {}}}, change_cluster),
        ("files", {}, change_files),
    ],
)
def test_a_part_loads_as_it_was_at_every_save(name, start, change):
    dice, data, saved, stored, deltas = random.Random(name), clone(start), SavedPart(name), {}, 0
    for _ in range(600):
        data = change(dice, data)
        if save := saved.save(data):
            stored, deltas = joined(stored, {name: save}), deltas + is_delta(save)
        assert exactly(unpack(name, stored[name])) == exactly(data)
        assert saved.save(data) is None
        if dice.random() < 0.2:
            saved = SavedPart(name)
            data = saved.load(stored[name])
    assert deltas > 300


@pytest.mark.parametrize("where", [0, 200_000, 400_000])
def test_an_edit_of_a_large_file_stores_the_edit(where):
    saved, content = SavedPart("files"), random.Random(0).randbytes(400_000)
    saved.save({"/big": Entry("file", 0o644, content), "/other": Entry("file", 0o644)})
    edited = Entry("file", 0o644, content[:where] + b"more" + content[where:])
    assert len(saved.save({"/other": Entry("file", 0o644), "/big": edited})) < 300


@pytest.mark.parametrize("step_bytes", [1, 30_000])
def test_what_a_load_reads_stays_bounded(step_bytes):
    dice, saved, stored = random.Random(0), SavedPart("files"), {}
    large = {"/large": Entry("file", 0o644, dice.randbytes(200_000))}
    for _ in range(200):
        save = saved.save(large | {"/f": Entry("file", 0o644, dice.randbytes(step_bytes) + dice.randbytes(8))})
        stored = joined(stored, {"files": save})
        first, *deltas = map(len, bodies(stored["files"]))
        assert sum(deltas) + len(deltas) * parts.DELTA_COST_BYTES <= first < 240_000


def test_a_part_that_is_cut_short_or_lacks_its_snapshot_is_refused():
    saved = SavedPart("shell")
    first, delta = saved.save({"a": 1}), saved.save({"a": 2})
    for damaged in (delta, first + delta[:3], first + delta[:-6], first + first):
        with pytest.raises(FormatError, match="damaged"):
            unpack("shell", damaged)


@pytest.mark.parametrize("value", [2**70, "日本語\n", 0.1])
def test_whatever_json_can_hold_is_stored_unchanged(value):
    assert to_json(unpack("events", snapshot("events", {"a": {"value": value}}))) == to_json({"a": {"value": value}})
