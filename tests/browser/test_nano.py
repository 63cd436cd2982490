"""The expected texts are GNU nano 7.2's, with `set tabsize 2` and `set tabstospaces`."""

import pytest
from playwright.sync_api import expect

from tests.support.editor import Editor

CASES = {
    "<C-k><C-k><Down><C-u><C-u>": "Three\none\ntwo\none\ntwo\n",
    "<C-k><Down><C-k><C-u>": "two\nThree\n",
    "<M-6><M-6><C-u>": "one\ntwo\none\ntwo\nThree\n",
    "<M-a><Down><Down><C-k><C-e><C-u>": "Threeone\ntwo\n\n",
    "<M-a><Down><Down><Tab><M-a>": "  one\n  two\nThree\n",
    "<M-a><Down>x<M-a>": "one\nxtwo\nThree\n",
    "<C-e>!<C-a><C-d><C-n><M-3>": "ne!\n#two\nThree\n",
    "<C-k><M-u>": "one\ntwo\nThree\n",
    "<C-q>t<CR>x": "one\ntwo\nxThree\n",
    "<C-\\>t<CR>.<CR>na": "one\ntwo\n.hree\n",
    "<M-g>2,3<CR>x": "one\ntwxo\nThree\n",
    "<Tab><M-i><C-e><CR>x": "  one\n  x\ntwo\nThree\n",
}


@pytest.fixture
def nano(sandbox):
    return Editor(sandbox)


def test_editing_keys_do_what_they_do_in_nano(nano):
    results = {}
    for keys in CASES:
        nano.open("printf 'one\\ntwo\\nThree\\n' > f; nano f").type(f"{keys}<C-s><C-x>").wait_until_closed()
        results[keys] = nano.file("f")
    assert results == CASES


def test_ctrl_o_writes_and_ctrl_x_asks(nano):
    prompt = nano.page.locator("#editor-prompt")
    nano.open("nano f").type("one<C-o><CR>")
    expect(nano.message).to_have_text("[ Wrote 1 line ]")
    nano.type(" two<C-x>")
    expect(prompt).to_contain_text("Save modified buffer?")
    nano.type("<C-c>!").holds("one two!").type("<C-x>n").wait_until_closed()
    assert nano.file("f") == "one\n"
    expect(nano.offers).to_have_count(0)
    nano.open("nano f").type("x<C-x>Y<CR>").wait_until_closed()
    assert nano.file("f") == "xone\n"


def test_another_name_is_confirmed_and_so_is_replacing_its_file(nano):
    nano.open("echo old > f2; nano f").type("new<C-o>2<CR>y")
    expect(nano.page.locator("#editor-prompt")).to_contain_text("OVERWRITE?")
    assert nano.file("f2") == "old\n"
    nano.type("y")
    expect(nano.page.locator("#editor-name")).to_contain_text("f2")
    nano.type("er<C-s><C-x>").wait_until_closed()
    assert nano.file("f2") == "newer\n"


def test_nanorc_and_reading_a_file(nano):
    nano.open("echo 'set tabsize 4' > .nanorc; nano f").type("<Tab><C-r>.nanorc<CR>").holds("    set tabsize 4\n")
    nano.type("<C-x>n").wait_until_closed()
