import pytest
from playwright.sync_api import expect

from tests.support.browser import violations
from tests.support.course import LESSONS


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious_on_any_kind_of_page(visit, theme, complaints):
    workspace = visit("/en/lessons/taints-and-tolerations/", color_scheme=theme)
    page = workspace.page
    workspace.run("kubectl create deployment web --image=nginx; kubectl expose deployment web --port=80; sleep 2")
    workspace.run("kubectl taint node node01 app=fronend:NoSchedule; kubectl create -f my-pod.yml; kubectl get pdos")
    page.click("#to-pending")
    page.click("#choice-error")
    page.click("#reveal summary")
    workspace.pods().click()
    expect(page.locator("#fix-1")).to_be_visible()
    assert violations(page) == []

    page.click("#fix-1")
    page.click("#to-task")
    page.click("#hint")
    page.get_by_role("button", name="Events").click()
    page.click("#files summary")
    expect(page.locator("#events li").first).to_be_visible()
    assert violations(page) == []

    workspace.open("/en/sandbox/").enter("nano pod.yaml")
    expect(page.locator("#editor .ace_text-input")).to_be_focused()
    page.keyboard.type("kind: Pod # a note\nspec: {replicas: 1}")
    page.get_by_role("button", name="node01").click()
    expect(page.locator("#fault-disk")).to_be_visible()
    assert violations(page) == []

    page.click("#editor-save")
    expect(page.locator("#editor")).to_be_hidden()
    workspace.wait_until_saved().open("/en/lessons/the-cuckoo/")
    assert violations(page) == []
    complaints.allow("404.*/en/nope/")
    for path in ("/en/", "/en/nope/"):
        page.goto(path)
        assert violations(page) == []


def reach(page, selector):
    """With Tab alone, as a person would."""
    expect(page.locator(selector).first).to_be_visible()
    for _ in range(80):
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {selector}")


def test_a_whole_lesson_is_done_by_keyboard_alone(visit):
    workspace = visit("/en/lessons/relabel-a-pod/")
    page = workspace.page

    def press(selector):
        reach(page, selector)
        page.keyboard.press("Enter")

    for step in LESSONS["relabel-a-pod"].steps:
        expect(page.locator(f'[data-step-id="{step.id}"]')).to_be_visible()
        if step.prediction:
            press(f"#choice-{step.prediction.answer}")
            expect(page.locator(f'#choice-{step.prediction.answer}[aria-pressed="true"]')).to_be_focused()
        for number in range(1, len(step.commands) + 1):
            press(f"article > :nth-child({number} of .command) [data-run]")
            workspace.wait_for_prompt()
        for command in step.solution:
            press("#hint")
            expect(page.locator("#hints .hint")).to_have_count(1)
            press("[data-pod]")
            expect(page.locator("#placement")).to_be_visible()
            reach(page, "#terminal-input")
            page.keyboard.type(f"{command}\n")
        if step.goals:
            expect(page.locator(f"#to-{step.id}")).to_have_class("finished")
        press("#next")
    expect(page.locator("#lesson-complete")).to_be_visible()


def test_enter_during_composition_does_not_run_the_line(sandbox):
    page = sandbox.page
    session = page.context.new_cdp_session(page)
    sandbox.input.press_sequentially("echo ")
    session.send("Input.imeSetComposition", {"text": "にほん", "selectionStart": 3, "selectionEnd": 3})
    session.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    session.send("Input.insertText", {"text": "日本"})
    expect(sandbox.input).to_have_value("echo 日本")
    page.keyboard.press("Enter")
    expect(sandbox.output.locator(".stdout")).to_have_text("日本")
