import json
from dataclasses import dataclass, field
from typing import NamedTuple

import pytest

from playground.machinery import records
from playground.machinery.records import Records


class Blob(NamedTuple):
    name: str
    content: bytes


@dataclass
class Inner:
    count: int = 0


@dataclass
class Outer:
    name: str
    exit: int | None = None
    inner: Inner | None = None
    words: dict[str, list[str]] = field(default_factory=dict)
    blobs: list[Blob] = field(default_factory=list)


FULL = Outer("a", 0, Inner(), {"k": ["日本語"]}, [Blob("all", bytes(range(256)))])


@pytest.mark.parametrize("record", [Outer(""), FULL])
def test_a_record_comes_back_from_json(record):
    assert records.load(Outer, json.loads(json.dumps(records.dump(record)))) == record


def test_only_defaults_are_left_out():
    assert records.dump(Outer("", exit=0, inner=Inner())) == {"name": "", "exit": 0, "inner": {}}


def test_a_field_that_the_record_lacks_is_refused():
    with pytest.raises(TypeError, match="gone"):
        records.load(Inner, {"gone": 1})


def test_reading_changes_neither_the_data_nor_the_revision():
    data = records.dump(FULL)
    kept = Records(Outer, {"a": data})
    assert kept["a"] == FULL
    assert kept.dump()["a"] is data
    assert kept.revision() == 0


def test_a_change_reaches_no_earlier_dump_and_no_copy():
    kept = Records(Outer, {"a": records.dump(FULL), "b": records.dump(FULL)})
    before = kept.dump()
    kept["a"].words["k"].append("first")
    copy = kept.copy_of(["a", "missing"])
    kept["a"].words["k"].append("second")
    after = kept.dump()
    assert [it["a"]["words"]["k"][1:] for it in (before, copy.dump(), after)] == [[], ["first"], ["first", "second"]]
    assert after["b"] is before["b"]


def test_adding_changing_and_removing_each_raise_the_revision():
    kept = Records(Inner, {})
    kept["a"] = Inner()
    added = kept.revision()
    kept["a"].count += 1
    changed = kept.revision()
    del kept["a"]
    assert 0 < added < changed < kept.revision()


def test_a_peek_sees_each_change_but_none_of_a_copy():
    kept = Records(Inner, {"a": {}})
    assert kept.peek("a") == Inner(0)
    copy = kept.copy()
    kept["a"].count = 1
    assert kept.peek("a") == Inner(1)
    kept.revision()
    assert (kept.peek("a"), copy.peek("a")) == (Inner(1), Inner(0))
