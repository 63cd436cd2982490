"""A shell user's hands: readline's keys, history, focus, and a line that outlives its page."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import Workspace

# The line before, the keys, and the line after. ‸ is the cursor.
EDITS = [
    ("get pods‸", "Control+a k Space Control+e !", "k get pods!‸"),
    ("one ‸two", "Control+k Control+a Control+y", "two‸one "),
    ("one ‸two", "Control+u Control+e Control+y", "twoone ‸"),
    ("a -o=wide‸", "Alt+b Alt+b Alt+f", "a -o‸=wide"),
    ("под один-два‸", "Alt+Backspace Alt+Backspace Control+y Control+y", "под один-дваодин-два‸"),
    ("‸a b c", "Alt+d Alt+d Control+e Control+y", " ca b‸"),
    ("a b/c.d ‸", "Control+w", "a ‸"),
    ("a b‸", "Control+w ArrowLeft Control+w Control+y Alt+y", "b‸ "),
    ("a👩‍💻b‸", "Control+b Control+b Control+d Control+f Control+h", "a‸"),
    ("gte‸", "Control+t", "get‸"),
    ("p‸d o", "Control+t", "dp‸ o"),
    ("keep‸", "Control+u Control+z", "keep‸"),
    ("‸", "Control+h Control+b Control+f Control+t Alt+b Alt+d Control+k", "‸"),
]
OTHER_LAYOUTS = [
    ("Linux", {"key": "ф", "code": "KeyA", "ctrlKey": True}, "‸one two"),
    ("Linux", {"key": "и", "code": "KeyB", "altKey": True}, "one ‸two"),
    ("Linux", {"key": "a", "code": "KeyQ", "ctrlKey": True}, "‸one two"),
    ("Linux", {"key": "A", "code": "KeyA", "ctrlKey": True}, "‸one two"),
    ("Linux", {"key": "A", "code": "KeyA", "ctrlKey": True, "shiftKey": True}, None),
    ("Linux", {"key": "a", "code": "KeyA", "ctrlKey": True, "isComposing": True}, None),
    ("Linux", {"key": "Enter", "code": "Enter", "altKey": True, "isComposing": True}, None),
    ("Linux", {"key": "ą", "code": "KeyA", "ctrlKey": True, "altKey": True}, None),
    ("Linux", {"key": "€", "code": "KeyE", "ctrlKey": True, "modifierAltGraph": True}, None),
    ("MacIntel", {"key": "∫", "code": "KeyN", "altKey": True}, "one ‸two"),
    ("MacIntel", {"key": "и", "code": "KeyB", "altKey": True, "modifierAltGraph": True}, "one ‸two"),
    ("MacIntel", {"key": "<", "code": "Comma", "altKey": True}, None),
    ("MacIntel", {"key": "ď", "code": "KeyD", "altKey": True}, None),
    ("MacIntel", {"key": "a", "code": "KeyA", "metaKey": True}, None),
]


def set_line(sandbox, marked):
    sandbox.input.fill(marked.replace("‸", ""))
    sandbox.input.evaluate("(it, marked) => it.setSelectionRange(marked.indexOf('‸'), marked.indexOf('‸'))", marked)


def line(sandbox):
    return sandbox.input.evaluate("it => it.value.slice(0, it.selectionEnd) + '‸' + it.value.slice(it.selectionEnd)")


def after(sandbox, keys):
    for key in keys.split():
        sandbox.page.keyboard.press(key)
    return line(sandbox)


def another_tab(sandbox):
    return Workspace(sandbox.page.context.new_page()).open("/en/sandbox/")


def test_readlines_keys_move_cut_and_paste(sandbox):
    for before, keys, expected in EDITS:
        set_line(sandbox, before)
        assert after(sandbox, keys) == expected, keys


@pytest.mark.parametrize("platform", ["Linux", "MacIntel"])
def test_the_keys_work_on_other_layouts_and_leave_their_characters_alone(sandbox, platform):
    sandbox.page.add_init_script(f"Object.defineProperty(navigator, 'platform', {{value: '{platform}'}})")
    sandbox.open("/en/sandbox/")
    press = "(it, key) => it.dispatchEvent(new KeyboardEvent('keydown', {...key, bubbles: true, cancelable: true}))"
    for _, key, expected in (case for case in OTHER_LAYOUTS if case[0] == platform):
        set_line(sandbox, "one two‸")
        is_left_alone = sandbox.input.evaluate(press, key)
        assert (is_left_alone, line(sandbox)) == (expected is None, expected or "one two‸"), key


def test_earlier_lines_are_recalled_and_keep_their_edits(sandbox):
    for text in ("echo 'o ne'", "echo two", "echo three"):
        sandbox.run(text)
    assert after(sandbox, "x Space Alt+.") == "x three‸"
    assert after(sandbox, "Alt+. Alt+.") == "x 'o ne'‸"
    assert after(sandbox, "ArrowUp 3 ArrowUp") == "echo two‸"
    assert after(sandbox, "Control+n") == "echo three3‸"
    assert after(sandbox, "ArrowDown") == "x 'o ne'‸"
    after(sandbox, "Control+p Enter")
    sandbox.run("!! again")
    expect(sandbox.output.locator(".stdout").last).to_have_text("echo three3 again\nthree3 again")
    assert after(sandbox, "ArrowUp") == "echo three3 again‸"
    assert after(sandbox, "ArrowUp ArrowUp") == "echo three‸"


def test_ctrl_r_searches_backwards(sandbox):
    for text in ("echo old web", "echo 日本", "echo new web"):
        sandbox.run(text)
    label = sandbox.page.locator("#search")
    assert after(sandbox, "d r a f t Control+r w e") == "echo new ‸web"
    assert after(sandbox, "Control+r") == "echo old ‸web"
    after(sandbox, "x")
    expect(label).to_have_text("(failed reverse-i-search)`wex':")
    assert after(sandbox, "Backspace Control+g") == "draft‸"
    after(sandbox, "Control+r")
    devtools = sandbox.page.context.new_cdp_session(sandbox.page)
    devtools.send("Input.imeSetComposition", {"text": "にほん", "selectionStart": 3, "selectionEnd": 3})
    devtools.send("Input.insertText", {"text": "日本"})
    assert line(sandbox) == "echo ‸日本"
    assert after(sandbox, "Control+e s") == "echo 日本s‸"
    expect(label).to_be_empty()
    after(sandbox, "Control+r o l d Enter")
    expect(sandbox.output.locator(".stdout")).to_have_text(["old web", "日本", "new web", "old web"])


def test_lines_that_have_not_run_can_be_recalled(sandbox):
    sandbox.enter("kubectl get nodes -w")
    sandbox.shows("node01")
    sandbox.enter("echo refused")
    sandbox.shows("still running")
    assert after(sandbox, "ArrowUp") == "echo refused‸"
    sandbox.page.route_web_socket("**/socket/**", lambda silent: None)
    sandbox.page.reload()
    sandbox.enter("echo first")
    sandbox.enter("echo second")
    assert after(sandbox, "ArrowUp ArrowUp") == "echo first‸"
    assert after(sandbox, "Control+c ArrowUp") == "echo second‸"


def test_ctrl_d_leaves_a_pods_shell(sandbox):
    sandbox.run("kubectl run a --image=nginx; sleep 3; kubectl exec -it a -- bash")
    expect(sandbox.page.locator("#prompt")).to_contain_text("root@a")
    after(sandbox, "Control+d")
    expect(sandbox.page.locator("#prompt")).to_have_text("~ $")


def test_a_half_typed_line_survives_a_reload_a_language_switch_and_a_closed_tab(sandbox):
    sandbox.run("echo earlier")
    set_line(sandbox, "echo ‸half")
    sandbox.page.reload()
    assert line(sandbox.wait_until_saved()) == "echo ‸half"
    sandbox.wait_for_prompt()
    after(sandbox, "ArrowUp")
    sandbox.open("/de/sandbox/")
    assert (line(sandbox), after(sandbox, "ArrowDown")) == ("echo earlier‸", "echo half‸")
    sandbox.page.close()
    reopened = another_tab(sandbox)
    expect(reopened.input).to_have_value("echo half")
    reopened.run("echo half")
    assert line(reopened.open("/en/sandbox/")) == "‸"


def test_two_tabs_keep_a_line_each(sandbox):
    sandbox.input.fill("first")
    second = another_tab(sandbox)
    assert line(second) == "‸"
    second.input.fill("second")
    assert [line(tab.open("/en/sandbox/")) for tab in (sandbox, second)] == ["first‸", "second‸"]
    for tab in (sandbox, second):
        tab.page.close()
    for tab in (reopened := [another_tab(sandbox), another_tab(sandbox)]):
        expect(tab.input).not_to_be_empty()
    assert sorted(map(line, reopened)) == ["first‸", "second‸"]


def test_the_line_of_a_page_that_could_not_say_goodbye_comes_back(sandbox):
    sandbox.page.add_init_script("addEventListener('pagehide', (event) => event.stopImmediatePropagation())")
    sandbox.open("/en/sandbox/").input.fill("crashed")
    sandbox.page.close()
    expect(another_tab(sandbox).input).to_have_value("crashed")


def test_the_keyboard_returns_to_the_terminal_after_a_click(sandbox):
    page = sandbox.page
    sandbox.input.fill("kubectl get nodes -w")
    page.click("#preview-line")
    page.keyboard.press("Enter")
    expect(page.locator("#watch")).to_contain_text("node01")
    page.click("#skip")
    expect(sandbox.input).to_be_focused()
    page.locator("#skip").press("Enter")
    expect(page.locator("#skip")).to_be_focused()
    page.keyboard.press("Control+c")
    sandbox.shows("^C")
    page.click("#reset")
    page.get_by_role("button", name="Cancel").click()
    expect(sandbox.input).to_be_focused()
    sandbox.enter("nano note")
    expect(page.locator("#editor .ace_text-input")).to_be_focused()
    page.click("#skip")
    expect(page.locator("#editor .ace_text-input")).to_be_focused()


def test_a_tap_on_a_button_raises_no_keyboard(visit):
    sandbox = visit(has_touch=True, is_mobile=True)
    sandbox.page.tap("#skip")
    expect(sandbox.wait_until_saved().input).not_to_be_focused()


def test_a_wide_table_scrolls_sideways_while_other_text_wraps(visit):
    sandbox = visit(viewport={"width": 1000, "height": 700})
    overflows = "it => it.scrollWidth > it.clientWidth"
    sandbox.run(f"echo {'a' * 300}; kubectl get {'b' * 300}; exit")
    expect(sandbox.output.locator(".tip").last).to_be_visible()
    assert not sandbox.page.locator("#console").evaluate(overflows)
    sandbox.run("kubectl get nodes -o wide")
    lines = "it => new Set([...it.getClientRects()].map((box) => box.top)).size"
    assert sandbox.output.locator(".stdout").last.evaluate(lines) == 4
    assert sandbox.page.locator("#console").evaluate(overflows)
