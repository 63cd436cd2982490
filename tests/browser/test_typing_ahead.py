"""Keys that are typed before the editor has opened or closed go where a terminal would send them."""

import pytest
from playwright.sync_api import expect

from tests.support.editor import Editor
from tests.support.waiting import wait_until

SESSIONS = {
    "vi": "vi f<CR>ihello world!<BS><CR>two<Esc>:wq<CR>",
    "ZZ": "vim f<CR>ihello world<CR>two<Esc>ZZ",
    "nano": "nano f<CR>hello world<CR>two<C-x>y<CR>",
}


@pytest.mark.parametrize("keys", SESSIONS.values(), ids=SESSIONS)
def test_a_whole_session_typed_without_a_look(sandbox, keys):
    # The keys never give up waiting, however slow the machine, and the editor arrives only after the last of them.
    sandbox.page.evaluate("(real => window.setTimeout = (run, ms) => real(run, ms === 5000 ? 1e6 : ms))(setTimeout), 0")
    requests = []
    sandbox.page.route("**/ace.js", lambda route: requests.append(route))
    editor = Editor(sandbox).type(f"{keys}echo got: $(cat f)<CR>")
    wait_until(lambda: sandbox.page.evaluate("1") and requests, "the editor is asked for")
    requests[0].continue_()
    expect(sandbox.output.locator(".stdout")).to_have_text("got: hello world two")
    expect(editor.offers).to_have_count(0)
    expect(sandbox.input).to_have_value("")


def test_keys_stay_with_the_command_line_if_no_editor_opens(sandbox):
    Editor(sandbox).type("vi no/such/folder<CR>echo still $((1 + 1))<CR>")
    sandbox.shows("still 2")
