"""Several terminals on one page."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.support.browser import Workspace, violations

LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def pane(tab, number):
    return tab.page.locator(f'.console[data-number="{number}"]')


def button(tab, number):
    return tab.page.locator(f'[data-choose="{number}"]')


def add(tab):
    tab.page.locator("[data-open-terminal]:visible").last.click()
    tab.shows("All terminals share")
    return tab


def expect_active(tab, number):
    expect(pane(tab, number).locator("#terminal-input")).to_have_count(1)
    expect(pane(tab, number).locator("#terminal-output")).to_have_count(1)
    for name in ("terminal-input", "terminal-output", "interrupt", "skip", "editor", "upload"):
        expect(tab.page.locator(f"#{name}")).to_have_count(1)


def test_a_watch_in_one_terminal_shows_scaling_in_the_other_through_a_reload_and_in_a_second_tab(visit):
    tab = visit(**LAPTOP)
    tab.run("kubectl create deployment web --image=nginx; sleep 5")
    tab.enter("kubectl get pods -w")
    add(tab)
    expect_active(tab, 2)
    tab.page.keyboard.type("kubectl scale deployment web --replicas=2\n")
    tab.shows("deployment.apps/web scaled")
    every_write = re.compile("Pending.*ContainerCreating.*Running", re.DOTALL)
    expect(pane(tab, 1)).to_contain_text(every_write)
    expect(pane(tab, 1)).to_be_visible()
    assert pane(tab, 1).evaluate("pane => pane.scrollWidth === pane.clientWidth")
    assert violations(tab.page) == []

    tab.input.fill("echo half")
    tab.page.reload()
    expect_active(tab, 2)
    tab.shows("deployment.apps/web scaled")
    expect(tab.input).to_have_value("echo half")
    expect(pane(tab, 1)).to_contain_text(every_write)

    other = Workspace(tab.page.context.new_page()).open("/en/sandbox/")
    expect_active(other, 1)
    expect(pane(other, 2)).to_contain_text("deployment.apps/web scaled")
    other.page.click("#interrupt")
    expect(pane(tab, 1)).to_contain_text("^C")
    expect(tab.input).to_have_value("echo half")


def test_each_terminal_has_its_own_line_and_history_and_keys_switch_between_them(sandbox):
    keys = sandbox.page.keyboard
    sandbox.run("echo one")
    keys.type("first half")
    add(sandbox)
    keys.type("echo two\n")
    sandbox.wait_until_saved()
    keys.press("ArrowUp")
    keys.press("ArrowUp")
    expect(sandbox.input).to_have_value("echo two")
    keys.press("Alt+ArrowDown")
    expect_active(sandbox, 1)
    expect(sandbox.input).to_have_value("first half")
    expect(sandbox.input).to_be_focused()
    keys.press("ArrowUp")
    expect(sandbox.input).to_have_value("echo one")
    pane(sandbox, 2).click()
    expect(sandbox.input).to_have_value("echo two")


def test_on_a_phone_a_hidden_terminal_shows_that_it_has_new_output(visit):
    tab = visit(**PHONE)
    tab.enter("kubectl get configmaps -w")
    tab.shows("kube-root-ca.crt")
    for _ in range(3):
        add(tab)
    news = button(tab, 1).get_by_role("img", name="New output")
    expect(pane(tab, 1)).to_be_hidden()
    expect(news).to_be_hidden()
    tab.enter("kubectl create configmap seen")
    expect(news).to_be_visible()
    tab.page.tap("#open-terminal")
    expect(tab.page.locator("#notice")).to_contain_text("can have 4 terminals")
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 390
    assert violations(tab.page) == []
    button(tab, 1).tap()
    tab.shows("seen")
    expect(news).to_be_hidden()


def test_four_busy_terminals_fit_a_laptops_strip(visit):
    tab = visit(**LAPTOP)
    for number in range(1, 5):
        (add(tab) if number > 1 else tab).enter("kubectl get pods --all-namespaces --output=wide --watch")
        expect(button(tab, number)).to_contain_text("kubectl get pods")
    boxes = [each.bounding_box() for each in tab.page.locator("#strip button").all()]
    assert all(left["x"] + left["width"] <= right["x"] + 0.5 for left, right in pairwise(boxes))


def test_a_terminal_opens_and_takes_lines_without_a_connection(sandbox):
    sandbox.make_frail().go_offline()
    sandbox.page.click("#open-terminal")
    sandbox.enter("A=second")
    sandbox.enter("echo is-$A")
    sandbox.page.reload()
    expect(pane(sandbox, 2).locator(".unsent")).to_contain_text("echo is-$A")
    sandbox.go_online()
    expect(pane(sandbox, 2)).to_contain_text("is-second")
    expect(pane(sandbox, 1)).not_to_contain_text("is-")


def test_the_lessons_button_runs_its_command_in_a_terminal_that_is_free(sandbox):
    add(sandbox).enter("kubectl get pods -w")
    expect(button(sandbox, 2)).to_contain_text("kubectl get pods -w")
    sandbox.page.locator("[data-run]").first.click()
    expect_active(sandbox, 1)
    sandbox.shows("deployment.apps/web created")
    expect(pane(sandbox, 2)).to_contain_text("Running")


def test_beside_a_long_watch_a_typed_line_is_refused_in_sight_and_the_lessons_button_opens_a_terminal(visit):
    tab = visit(**LAPTOP)
    tab.enter("kubectl get pods -A -w -o yaml")
    tab.shows("kube-apiserver")
    tab.enter("kubectl get nodes")
    expect(tab.page.locator("#notice")).to_contain_text("That did not run")
    tab.page.locator("[data-run]").first.click()
    expect_active(tab, 2)
    tab.shows("deployment.apps/web created")


def test_a_hidden_terminal_comes_back_at_its_newest_output_unless_it_was_scrolled_back(visit):
    tab = visit(**LAPTOP)
    tab.run("echo " + "words that wrap anew " * 200)
    tab.enter("kubectl get configmaps -A -w")
    add(tab).page.click("#side-by-side")
    tab.run("for n in $(seq 30); do kubectl create configmap c$n; done")
    button(tab, 1).click()
    expect(tab.input).to_be_in_viewport()
    pane(tab, 1).evaluate("pane => new Promise((done) => { pane.onscroll = done; pane.scrollTop = 50 })")
    button(tab, 2).click()
    tab.run("kubectl create configmap last")
    button(tab, 1).click()
    assert pane(tab, 1).evaluate("pane => pane.scrollTop") == 50


def type_in_nano(tab, name, text):
    tab.enter(f"nano {name}")
    expect(tab.page.locator("#editor .ace_text-input")).to_be_focused()
    tab.page.keyboard.type(text)


def test_two_editors_on_one_file_keep_their_texts_and_the_later_save_asks(sandbox):
    page, text = sandbox.page, sandbox.page.locator("#editor-text")
    type_in_nano(sandbox, "note", "from the first")
    add(sandbox)
    type_in_nano(sandbox, "note", "from the second")
    expect(page.locator("#unsaved-texts")).to_be_hidden()
    expect(pane(sandbox, 1)).to_contain_text("An editor is open here")
    page.keyboard.press("Alt+ArrowUp")
    expect(text).to_contain_text("from the first")
    page.keyboard.type("!")
    page.click("#editor-save")
    sandbox.run("cat note")
    sandbox.shows("from the first!")
    button(sandbox, 2).click()
    expect(text).to_contain_text("from the second")
    page.click("#editor-save")
    expect(page.locator("#conflict-dialog")).to_contain_text("from the first!")


def test_closing_asks_first_and_offers_the_editors_text_back(sandbox):
    page = sandbox.page
    add(sandbox)
    page.get_by_role("button", name="Close terminal 2").click()
    expect(page.locator("#strip")).to_be_hidden()
    add(sandbox.wait_until_saved())
    type_in_nano(sandbox, "note", "precious")
    page.get_by_role("button", name="Close terminal 2").click()
    expect(page.locator("#close-dialog")).to_contain_text("Close terminal 2?")
    page.click("#close-terminal")
    expect_active(sandbox, 1)
    page.locator("#unsaved-texts button").click()
    expect(page.locator("#unsaved-dialog")).to_contain_text("precious")


@pytest.mark.parametrize("is_active", [True, False])
def test_a_line_in_a_terminal_that_another_tab_closes_is_handed_back(sandbox, is_active):
    add(sandbox).input.fill("touch half-typed")
    if not is_active:
        button(sandbox, 1).click()
    other = Workspace(sandbox.page.context.new_page()).open("/en/sandbox/")
    other.page.get_by_role("button", name="Close terminal 2").click()
    expect(pane(sandbox, 1)).to_contain_text(re.compile("touch half-typed.*has been closed"))
    expect(sandbox.input).to_have_value("")
