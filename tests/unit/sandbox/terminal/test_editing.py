import pytest

from playground.sandbox.inputs import Aside, EditorClose, EditorSave, Interrupt, Upload
from playground.sandbox.terminal.editor.file_text import checksum

HOME = "/home/learner"


def reply(outcome):
    [chunk] = [chunk for chunk in outcome.chunks if chunk.stream == "reply"]
    return chunk.text


def tips(outcome):
    return [chunk.text % (chunk.values or {}) for chunk in outcome.chunks if chunk.stream == "tip"]


def save(learner, text, close=False, **options):
    """As the page would, from the file that it shows."""
    file = learner.sandbox.open_file()
    return EditorSave(text, close, file.id, **({"path": file.path, "base": checksum(file.text)} | options))


def save_as(learner, text, name, **options):
    return save(learner, text, path=f"{HOME}/{name}", base=None, **options)


@pytest.fixture
def editing(learner):
    learner.do("echo old > f; vi f")
    return learner


@pytest.fixture
def editing_a_map(learner):
    learner.do("kubectl create cm c --from-literal=a=old; kubectl edit cm c")
    return learner


def value_in_map(learner):
    return learner.out("kubectl get cm c -o jsonpath={.data.a}")


def test_a_copy_leaves_the_open_file_alone(editing):
    assert reply(editing.do(save_as(editing, "new", "other"))) == "done"
    assert editing.out(EditorClose(), "cat f other") == "old\nnew\n"


def test_a_copy_replaces_a_file_only_when_told_to(editing):
    editing.do(Aside("echo precious > other"))
    assert reply(editing.do(save_as(editing, "new", "other", close=True))) == "exists"
    assert editing.sandbox.read_file("other") == b"precious\n"
    assert editing.out(save_as(editing, "new", "other", close=True, replaces=True), "cat other") == "new\n"


def test_a_copy_makes_no_folder(editing):
    outcome = editing.do(save_as(editing, "new", "nowhere/f", close=True))
    assert (reply(outcome), outcome.stderr) == ("failed", f"{HOME}/nowhere/f: No such file or directory\n")
    assert editing.sandbox.open_file()


def test_the_editor_goes_on_under_a_new_name(editing):
    editing.do(save_as(editing, "one", "other", renames=True))
    assert editing.out(save(editing, "two", close=True), "cat f other") == "old\ntwo\n"


@pytest.mark.parametrize("renames", [False, True])
def test_a_copy_from_kubectl_edit_applies_nothing(editing_a_map, renames):
    text = editing_a_map.sandbox.open_file().text.replace("old", "new")
    editing_a_map.do(save_as(editing_a_map, text, "copy.yaml", renames=renames))
    assert editing_a_map.out(EditorClose()) == "Edit cancelled, no changes made.\n"
    assert value_in_map(editing_a_map) == "old"
    assert b"a: new" in editing_a_map.sandbox.read_file("copy.yaml")


def test_cq_fails_kubectl_edit_even_after_a_save(editing_a_map):
    editing_a_map.do(save(editing_a_map, editing_a_map.sandbox.open_file().text.replace("old", "new")))
    assert editing_a_map.out(EditorClose(has_failed=True)) == 'error: there was a problem with the editor "vi"\n'
    assert value_in_map(editing_a_map) == "old"


def test_kubectl_edit_applies_no_save_that_has_gone(editing_a_map):
    file = editing_a_map.sandbox.open_file()
    editing_a_map.do(save(editing_a_map, file.text.replace("old", "new")))
    assert "problem with the editor" in editing_a_map.out(Aside(f"rm {file.path}"), EditorClose())
    assert value_in_map(editing_a_map) == "old"


def test_cq_is_a_failure(learner):
    assert learner.out("vi f && echo good || echo bad", EditorClose(has_failed=True)) == "bad\n"


def test_a_save_over_a_changed_file_is_refused_until_it_names_the_new_text(editing):
    stale = save(editing, "mine", close=True)
    editing.do(Upload("f", b"theirs", replaces=True))
    assert reply(editing.do(stale)) == "changed"
    assert editing.sandbox.open_file().changed_to == "theirs\n"
    assert editing.out(save(editing, "mine", close=True, base=checksum("theirs\n")), "cat f") == "mine\n"


@pytest.mark.parametrize("next_file", ["f", "g"])
def test_a_late_save_or_close_reaches_no_later_editor(editing, next_file):
    late = [save(editing, "late", follows_close=next_file == "f"), EditorClose(editing.sandbox.open_file().id)]
    editing.out(EditorClose(), f"vi {next_file}")
    assert [reply(editing.do(action)) for action in late] == ["closed", "done"]
    assert editing.sandbox.open_file().name == next_file
    assert editing.out(Interrupt(), "ls; cat f") == "f\nold\n"


def test_a_second_wq_replaces_what_the_first_wrote_and_nothing_else(editing):
    second = save(editing, "two\n", close=True, base=checksum("one\n"), follows_close=True)
    editing.do(save(editing, "one\n", close=True))
    assert reply(editing.do(second)) == "done"
    assert editing.out("cat f; echo other > f") == "two\n"
    assert reply(editing.do(second)) == "closed"
    assert editing.out("cat f") == "other\n"


@pytest.mark.parametrize(
    ("before", "shown", "after"),
    [
        ("\ufeffa\r\nb\r\n", "a\nb\n", "\ufeffa\r\nb\r\nc\r\n"),
        ("a\r\nb\rb\n", "a␍\nb␍b\n", "a\r\nb\rb\nc\n"),
        ("a", "a\n", "a\nc\n"),
    ],
)
def test_an_edit_keeps_line_ends_and_the_byte_order_mark(learner, before, shown, after):
    learner.out(Upload("f", before.encode()), "vi f")
    assert learner.sandbox.open_file().text == shown
    learner.do(save(learner, f"{shown}c\n", close=True))
    assert learner.sandbox.read_file("f").decode() == after


@pytest.mark.parametrize(("line", "start_at"), [("vi +3 f", "3"), ("vi f +", "$"), ("nano +2,4 f", "2,4")])
def test_the_editor_starts_where_it_is_told(learner, line, start_at):
    learner.do(line)
    assert learner.sandbox.open_file().start_at == start_at


def test_an_upload_says_where_it_went_and_replaces_nothing_unasked(learner):
    learner.do("mkdir d; cd d")
    assert tips(learner.do(Upload("f", b"one"))) == [f"The file is now at `{HOME}/d/f`."]
    assert [reply(learner.do(Upload("f", content))) for content in (b"one", b"two")] == ["done", "exists"]
    assert learner.out("cat f; cd") == "one"
    assert learner.out(Upload("f", b"two", replaces=True, folder=f"{HOME}/d"), "cat d/f") == "two"


def test_an_upload_with_a_name_that_cannot_be_stored_says_why(learner):
    outcome = learner.do(Upload("a\u202eb", b""))
    assert reply(outcome) == "failed"
    assert "File name has a control character or an invisible one" in outcome.stderr


@pytest.mark.parametrize("name", ["نامه\u200cها.yaml", "👩\u200d💻.yaml"])
def test_a_name_with_a_joiner_works_everywhere(learner, name):
    learner.do(Upload(name, b"apiVersion: v1\nkind: Namespace\nmetadata: {name: sent}\n"))
    assert learner.sandbox.list_files() == [name]
    assert learner.out("ls") == f"{name}\n"
    assert learner.sandbox.complete(f"cat {name[0]}").candidates[0].strip().replace("\\", "") == name
    assert learner.out(f"kubectl apply -f {name}; kubectl apply -f *.yaml") == (
        "namespace/sent created\nnamespace/sent unchanged\n"
    )
    assert learner.out(f"sed -i s/sent/kept/ '{name}'; grep -c kept \"./{name}\"") == "1\n"
    learner.do(f"mkdir d{name} && mv {name} d{name}/ && cd d{name}")
    assert learner.sandbox.terminal().prompt == f"~/d{name} $ "
    learner.do(f"vi {name}")
    assert "kept" in learner.sandbox.open_file().text
    assert learner.out(save(learner, "edited", close=True), f"cat {name}") == "edited\n"
    learner.do(f"echo {name} > {name}; cat >> {name} <<EOF\n{name}\nEOF")
    assert learner.sandbox.read_file(f"d{name}/{name}").decode() == f"{name}\n{name}\n"
    assert learner.out(f"grep -c {name} {name}; rm {name}; ls") == "2\n"
