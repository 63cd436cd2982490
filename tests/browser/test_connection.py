"""The socket comes back after any close, and what was entered meanwhile runs once."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import Workspace
from tests.support.people import Visitor


def state(workspace):
    return workspace.page.locator("#connection")


def test_the_page_reconnects_after_any_close_code(sandbox):
    sandbox.make_frail()
    for code in (1000, 1001, 1005, 1006, 1008, 1009, 1012, 4000):
        sandbox.drop_socket(code)
        sandbox.run(f"echo back after $(({code}))")
        sandbox.shows(f"back after {code}")


def test_an_input_that_a_proxy_keeps_refusing_is_handed_back(sandbox):
    def proxy(page_side):
        server_side = page_side.connect_to_server()
        page_side.on_message(lambda text: page_side.close(code=1009) if "huge" in text else server_side.send(text))

    sandbox.page.route_web_socket("**/socket/*", proxy)
    sandbox.page.reload()
    sandbox.wait_for_prompt()
    sandbox.enter("echo huge")
    sandbox.enter("echo small $((1 + 1))")
    sandbox.shows("small 2")
    expect(sandbox.page.locator("#notice")).to_contain_text("It did not run")
    expect(sandbox.page.locator("#unsent")).to_have_text("echo huge")


def test_commands_entered_offline_outlast_a_reload_a_language_switch_and_a_closed_tab(sandbox):
    sandbox.make_frail().go_offline()
    sandbox.enter("echo one >> note")
    sandbox.page.reload()
    sandbox.enter("echo two >> note")
    sandbox.page.goto("/ja/sandbox/")
    expect(sandbox.page.locator("#unsent li")).to_have_text(["echo one >> note", "echo two >> note"])
    context = sandbox.page.context
    sandbox.page.close()
    first, _ = (Workspace(context.new_page()).open(f"/{language}/sandbox/") for language in ("en", "ru"))
    first.run("echo lines: $(cat note)")
    expect(first.output.locator(".stdout")).to_have_text("lines: one two")
    expect(first.page.locator("#unsent")).to_be_hidden()


def test_ctrl_c_offline_cancels_both_the_wait_on_show_and_the_lines_behind_it(sandbox):
    sandbox.make_frail().run("touch keep also")
    # From inside the page, so that the socket drops on the wait's first frame on any machine.
    sandbox.page.evaluate("""document.getElementById("workspace").addEventListener("signal:playing", ({ detail }) => {
        if (!detail.moment || window.hasDropped) return;
        sessionStorage.isCutOff = window.hasDropped = 1;
        setTimeout(() => window.dropSocket(1006));
    })""")
    sandbox.enter("sleep 30; rm keep")
    expect(state(sandbox)).to_have_attribute("data-state", "connecting")
    sandbox.enter("rm also")
    sandbox.input.press("Control+c")
    sandbox.go_online()
    sandbox.wait_for_prompt()
    sandbox.run("echo files: *")
    sandbox.shows("files: also keep")
    sandbox.shows("rm also")


def test_the_clock_stands_while_the_socket_is_away(sandbox):
    sandbox.page.clock.install()
    sandbox.make_frail().go_offline()
    sandbox.page.clock.run_for(300)
    before = sandbox.page.locator("#clock").inner_text()
    sandbox.page.clock.run_for(90_000)
    assert sandbox.page.locator("#clock").inner_text() == before


@pytest.mark.parametrize("comes_back", [False, True])
def test_a_tab_whose_sign_in_has_ended_says_so_and_works_on_no_other_sandbox(visit, server, comes_back):
    name = f"Leaver {comes_back}"
    workspace = visit()
    page, context = workspace.page, workspace.page.context
    holder = Visitor(server).sign_up(name)
    context.add_cookies(holder.browser_cookies)
    workspace.open("/en/sandbox/").run("touch mine")
    workspace.make_frail().go_offline()
    workspace.enter("touch typed-later")
    holder.post("/en/sign-out/")
    workspace.go_online()
    expect(state(workspace)).to_have_attribute("data-state", "signed-out")
    expect(page.locator("#signed-out")).to_be_visible()
    expect(page.locator("#account")).to_be_hidden()
    expect(workspace.input).to_be_hidden()
    stranger = Workspace(context.new_page()).open("/en/sandbox/")
    stranger.run("echo files: $(ls)")
    expect(stranger.output.locator(".stdout")).to_have_text("files:")
    if comes_back:
        context.add_cookies(holder.sign_in(name).browser_cookies)
        workspace.run("echo files: $(ls)")
        workspace.shows("files: mine typed-later")
        expect(page.locator("#signed-out")).to_be_hidden()


def test_ctrl_c_stops_a_wait_though_some_output_is_selected(sandbox):
    sandbox.run("touch keep")
    sandbox.page.evaluate("""document.getElementById("workspace").addEventListener("signal:playing", ({ detail }) => {
        if (!detail.moment) return;
        getSelection().selectAllChildren(document.querySelector("#entries .input"));
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "c", ctrlKey: true, bubbles: true }));
    })""")
    sandbox.run("sleep 60; rm keep")
    sandbox.run("echo files: *")
    sandbox.shows("files: keep")


def test_a_reset_left_unsent_long_ago_erases_nothing(sandbox):
    sandbox.make_frail().run("touch keep")
    sandbox.go_offline()
    sandbox.page.click("#reset")
    sandbox.page.get_by_role("button", name="Start over").click()
    sandbox.page.clock.set_fixed_time("2100-01-01")
    sandbox.page.reload()
    sandbox.go_online()
    sandbox.run("echo files: *")
    sandbox.shows("files: keep")
