"""Nothing that was typed into the editor is lost, unless the learner asks for that."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import Workspace, violations
from tests.support.editor import Editor
from tests.support.studio import Studio

HOLD_MESSAGES = """() => {
  const [held, { send }] = [[], WebSocket.prototype];
  WebSocket.prototype.send = function (text) { held.push(() => send.call(this, text)); };
  window.release = () => { WebSocket.prototype.send = send; held.forEach((sendNow) => sendNow()); };
}"""


@pytest.fixture
def vi(sandbox):
    return Editor(sandbox).open("echo old > f; vi f")


def another_tab(editor, path="/en/sandbox/"):
    page = editor.page.context.new_page()
    page.goto(path)
    return Editor(Workspace(page))


def leave(editor, path=None):
    """Returns what the browser asked."""
    asked = []
    editor.page.once("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    editor.page.goto(path or editor.page.url)
    return asked


def send(editor, **message):
    editor.page.evaluate(
        "async (message) => (await import(document.querySelector('[src$=\"workspace.js\"]').src"
        ".replace('workspace.js', 'socket.js'))).command(message)",
        message,
    )


def test_the_header_says_so_and_leaving_asks(vi):
    status = vi.page.locator("#connection")
    vi.type("Anew<Esc>")
    expect(status).to_have_attribute("data-state", "unsaved")
    assert leave(vi, "/de/sandbox/") == ["beforeunload"]
    vi.holds("oldnew").wait_until_open()
    expect(status).to_have_attribute("data-state", "unsaved")
    vi.type(":w<CR>")
    expect(status).to_have_attribute("data-state", "saved")
    assert leave(vi) == []
    expect(vi.wait_until_open().offers).to_have_count(0)


def test_another_device_finds_the_text(vi, visit):
    vi.type("Anew<Esc>").wait_until_on_server()
    page = visit().page
    page.goto("about:blank")
    page.context.add_cookies(vi.page.context.cookies())
    vi.page.close()
    page.goto("/en/sandbox/")
    other = Editor(Workspace(page)).wait_until_open().holds("oldnew").type(":wq<CR>").wait_until_closed()
    assert other.file("f") == "oldnew\n"
    other.wait_until_on_server().workspace.open("/en/sandbox/")
    expect(other.offers).to_have_count(0)


def test_undo_leaves_the_text_and_a_save_over_it_asks(sandbox):
    sandbox.run("echo first > f")
    vi = Editor(sandbox).open("echo second > f; vi f").type("Amine<Esc>")
    sandbox.page.locator("[data-undo]").first.click()
    expect(sandbox.page.locator("#notice")).to_contain_text("Your text is still here")
    sandbox.page.click("#editor-save")
    expect(vi.page.locator("#conflict-dialog pre")).to_have_text(["secondmine", "first"])
    assert vi.file("f") == "first\n"
    assert violations(vi.page) == []
    assert vi.choose("Replace the file with my text").wait_until_closed().file("f") == "secondmine\n"


def test_text_outlives_undo_and_redo_of_its_own_save(vi):
    status = vi.page.locator("#connection")
    vi.type("Anew<Esc>:w<CR>")
    expect(vi.message).to_contain_text("written")
    vi.page.locator("[data-undo]").first.click()
    expect(status).to_have_attribute("data-state", "unsaved")
    assert (vi.file("f"), vi.text) == ("old\n", "oldnew")
    vi.page.get_by_role("button", name="Redo").click()
    expect(status).to_have_attribute("data-state", "saved")
    assert (vi.file("f"), vi.text) == ("oldnew\n", "oldnew")


def test_two_tabs_save_the_same_file(vi):
    other = another_tab(vi).wait_until_open()
    vi.type("Aone<Esc>")
    other.type("Atwo<Esc>:w<CR>")
    expect(other.message).to_contain_text("written")
    vi.type(":w<CR>")
    expect(vi.page.locator("#conflict-dialog pre")).to_have_text(["oldone", "oldtwo"])
    vi.choose("Decide later").holds("oldone").type(":w<CR>").choose("Discard my text").holds("oldtwo")
    vi.type("A!<Esc>:w<CR>")
    other.holds("oldtwo!")


@pytest.mark.parametrize("message", [{"type": "interrupt"}, {"type": "reset"}, {"type": "editor-close"}], ids=str)
def test_text_is_offered_back_when_another_tab_ends_the_editor(vi, message):
    other = another_tab(vi).wait_until_open()
    vi.type("Anew<Esc>")
    send(other, **message)
    expect(vi.wait_until_closed().offers).to_contain_text(["~/f"])
    vi.wait_until_on_server().workspace.open("/en/sandbox/")
    vi.offers.get_by_role("button").click()
    vi.choose("Reopen in the editor").holds("oldnew").wait_until_open().type(":wq<CR>").wait_until_closed()
    assert vi.file("f") == "oldnew\n"
    expect(vi.offers).to_have_count(0)
    expect(other.offers).to_have_count(0)


def test_text_that_another_tabs_save_left_behind_is_saved_under_a_name(vi):
    other = another_tab(vi).wait_until_open()
    vi.type("Aone<Esc>")
    other.type("Atwo<Esc>:wq<CR>")
    vi.wait_until_closed().offers.get_by_role("button").click()
    assert violations(vi.page) == []
    vi.choose("Save under this name")
    expect(vi.offers).to_have_count(0)
    assert [vi.file("f"), vi.file("f-unsaved")] == ["oldtwo\n", "oldone\n"]


def test_taking_a_text_in_offers_the_one_that_it_replaces(vi):
    other = another_tab(vi).wait_until_open().type("Atwo<Esc>").wait_until_on_server()
    other.page.close()
    vi.type("Aone<Esc>").offers.get_by_role("button").click()
    expect(vi.page.locator("#unsaved-dialog pre")).to_have_text(["oldtwo", "oldone"])
    vi.choose("Put it into this editor").holds("oldtwo").offers.get_by_role("button").click()
    expect(vi.page.locator("#unsaved-dialog pre")).to_have_text(["oldone", "oldtwo"])
    expect(vi.choose("Delete this text").offers).to_have_count(0)


def test_offline_the_last_wq_counts(sandbox):
    vi = Editor(sandbox.make_frail()).open("vi f; tr a-z A-Z < f")
    sandbox.go_offline()
    vi.type("ione<Esc>:wq<CR>A two<Esc>:wq<CR>")
    sandbox.go_online()
    sandbox.shows("ONE TWO")
    expect(vi.wait_until_closed().offers).to_have_count(0)


def test_a_second_wq_on_a_silent_line_reaches_its_own_file_alone(sandbox):
    vi = Editor(sandbox).open("vi f; vi g")
    vi.page.evaluate(HOLD_MESSAGES)
    # The keys after the first :wq wait for its answer, and go to this editor when none comes.
    vi.type("ione<Esc>:wq<CR>A two<Esc>:wq<CR>").holds("one two")
    vi.page.evaluate("release()")
    expect(vi.page.locator("#editor-name")).to_have_text("g")
    sandbox.wait_until_saved()
    assert (vi.file("f"), vi.text) == ("one two\n", "")
    expect(vi.offers).to_have_count(0)


def test_text_typed_offline_after_a_save_outlives_a_reload(sandbox):
    vi = Editor(sandbox.make_frail()).open("vi f")
    sandbox.go_offline()
    vi.type("ione<Esc>:w<CR>A two<Esc>")
    leave(vi)
    sandbox.go_online()
    vi.holds("one two").wait_until_open()
    expect(vi.page.locator("#connection")).to_have_attribute("data-state", "unsaved")
    assert vi.file("f") == "one\n"
    assert vi.type(":wq<CR>").wait_until_closed().file("f") == "one two\n"


def test_an_upload_asks_before_it_replaces_a_file(sandbox):
    editor, name = Editor(sandbox), "نامه\u200cها"
    sandbox.run(f"echo old > {name}; echo old > b")
    files = [{"name": it, "mimeType": "text/plain", "buffer": b"new"} for it in (name, "b", "c")]
    sandbox.page.set_input_files("#upload", files)
    sandbox.shows("The file is now at /home/learner/c")
    editor.choose("Replace").choose("Keep the old file")
    sandbox.shows(f"The file is now at /home/learner/{name}")
    assert [editor.file(it) for it in (name, "b")] == ["new", "old\n"]
    with sandbox.page.expect_download() as download:
        sandbox.run(f"download {name}")
    assert download.value.path().read_bytes() == b"new"


def test_the_studios_terminal_keeps_unsaved_text_too(visit, teacher):
    page = visit().page
    page.goto("about:blank")
    page.context.add_cookies(teacher.browser_cookies)
    Studio(page).create("Unsaved").enter("nano notes.txt")
    nano = Editor(Workspace(page)).wait_until_open().type("half a thought").wait_until_on_server()
    assert leave(nano) == ["beforeunload"]
    nano.holds("half a thought\n")
