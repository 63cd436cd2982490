import pytest

from playground.sandbox.inputs import Line
from playground.sandbox.sandbox import Sandbox
from playground.sandbox.storage.packing import FORMAT_VERSION, FormatError
from playground.sandbox.storage.parts import snapshot, unpack

CHANGES = {
    "a read": ("k get pods -A | grep -c . ; ls", {"shell"}),
    "a file": ("echo a > f", {"shell", "files"}),
    "a write without events": ("k label node node01 a=b", {"shell", "cluster"}),
    "a write with events": ("k run a --image=nginx", {"shell", "cluster", "events"}),
    "a node's power, which no object shows yet": ("node stop node01", {"shell", "cluster"}),
}


@pytest.mark.parametrize(("line", "parts"), CHANGES.values(), ids=CHANGES)
def test_only_changed_parts_are_dumped(learner, line, parts):
    learner.do("true")
    learner.sandbox.run(learner.now_ms + 60_000, Line(line), "id")
    assert learner.sandbox.dump_changes().keys() == parts
    assert learner.sandbox.dump_changes() == {}


def test_reopening_changes_no_byte(new_learner):
    reopened, kept = new_learner(), new_learner().sandbox
    lines = ["export x=$RANDOM; a=(1 2); f() { :; }", "k create deploy a --image=nginx; sleep 1", "mktemp", "vi f; ls"]
    for index, line in enumerate(lines):
        reopened.do(line)
        kept.run(kept.cluster.now_ms, Line(line), f"command-{index}")
    assert reopened.sandbox.dump() == kept.dump()


def test_a_copy_goes_its_own_way(learner):
    before = learner.sandbox.dump()
    learner.sandbox.copy().run(learner.now_ms, Line("x=1; touch f; k run a --image=nginx; vi f"), "id")
    assert learner.sandbox.dump() == before


@pytest.mark.parametrize("name", ["cluster", "events", "files", "shell"])
def test_a_newer_format_is_refused(learner, name):
    parts = learner.sandbox.dump()
    parts[name] = (FORMAT_VERSION + 1).to_bytes(2) + b"laid out in some other way"
    with pytest.raises(FormatError, match=f"saved in format {FORMAT_VERSION + 1}"):
        Sandbox.load(parts)


@pytest.mark.parametrize("damaged", [b"", b"\x00\x01junk", snapshot("shell", {"shell": 1}), snapshot("shell", [])])
def test_a_damaged_shell_starts_afresh(learner, caplog, damaged):
    learner.do("echo a > f")
    learner.parts["shell"] = damaged
    learner.reopen()
    assert learner.out("cat f") == "a\n"
    assert "starts afresh" in caplog.text
    caplog.clear()


def test_a_declaration_that_no_longer_parses_is_lost_alone(learner):
    learner.do("x=1")
    data = unpack("shell", learner.parts["shell"])
    data[""]["shell"]["declarations"].insert(0, "if then (")
    learner.parts["shell"] = snapshot("shell", data)
    learner.reopen()
    assert learner.out("echo $x") == "1\n"
