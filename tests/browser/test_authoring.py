import pytest
from playwright.sync_api import expect

from playground.course.format.archive import from_zip, to_zip
from playground.course.format.bundle import example_files
from tests.support.browser import Workspace, violations
from tests.support.studio import SOLUTION, START, Studio, author_and_publish


@pytest.fixture
def page(new_page, teacher):
    return new_page(teacher)


def test_an_exercise_is_authored_published_tried_and_deleted_under_its_open_tabs(page, complaints):
    complaints.allow(r"response code: 403|status of 404|\[object Event\]")
    slug = author_and_publish(page)
    with page.context.expect_page() as opened:
        page.get_by_role("button", name="Try it as a learner").click()
    learner = Workspace(opened.value).wait_until_saved()
    learner.page.click("#hint")
    expect(learner.page.locator("#hints")).to_contain_text("kubectl scale")
    learner.run(SOLUTION)
    expect(learner.page.locator("#goals")).to_contain_text("Step done")

    page.goto(f"/en/teach/exercises/{slug}/delete/")
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#messages")).to_contain_text("is deleted")
    expect(learner.page.get_by_role("heading", name="Page not found")).to_be_visible()


def test_a_file_from_the_editor_is_captured_shown_and_zipped(page):
    studio = Studio(page).create("Заметки", "ru")
    studio.enter("nano notes.txt")
    expect(page.locator("#editor .ace_text-input")).to_be_focused()
    page.keyboard.type("hello")
    page.keyboard.press("Control+s")
    page.keyboard.press("Control+x")
    expect(page.locator("#editor")).to_be_hidden()
    studio.wait_for_prompt()
    with page.expect_download() as fetched:
        studio.run("download notes.txt")
    assert fetched.value.path().read_text() == "hello\n"
    studio.capture()
    page.locator(".stages a").nth(3).click()
    studio.write(body="Прочитайте **файл**.")
    expect(page.locator("#learner-pane strong")).to_have_text("файл")
    expect(page.locator("#learner-pane .file")).to_contain_text("hello")
    studio.go_on()
    with page.expect_download() as fetched:
        page.locator('a[href$="download/"]').click()
    assert list(from_zip(fetched.value.path().read_bytes())[1]) == ["lesson.yaml", "ru.md"]


def test_typed_text_survives_leaving_an_outage_and_a_second_tab(page, complaints):
    complaints.allow("ERR_FAILED|status of 409")
    studio = Studio(page).create("Two tabs")
    page.get_by_role("link", name="Text").click()
    address, body = page.url, page.locator("#id_body")
    body.fill("Typed just before leaving")
    studio.go_on()
    page.goto(address)
    expect(body).to_have_value("Typed just before leaving")

    page.route(f"{address}*", lambda route: route.abort())
    body.fill("Typed offline")
    expect(page.locator("#refusal")).to_contain_text("Your text is still here")
    page.unroute(f"{address}*")
    studio.write(hints="A hint")

    second = Studio(page.context.new_page())
    second.page.goto(address)
    expect(second.page.locator("#id_body")).to_have_value("Typed offline")
    second.write(body="From the second tab")
    body.fill("From the first tab")
    expect(page.locator("#refusal")).to_contain_text("another tab")
    page.get_by_role("button", name="Save my version").click()
    expect(page.locator("#learner-pane")).to_contain_text("From the first tab")
    page.goto(f"/en/teach/exercises/{studio.slug}/earlier/")
    expect(page.locator(".items")).to_contain_text("one tab overwrote")


def answer(page, control, *, accept):
    """Clicks, and gives the question that follows this answer."""
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.accept() if accept else dialog.dismiss())
        control.click(no_wait_after=True)
    return asked.value


def test_capture_and_next_ask_nothing_while_no_text_would_be_lost(page):
    questions = []
    page.on("dialog", lambda dialog: (questions.append(dialog.type), dialog.accept()))
    studio = Studio(page).create("Unasked")
    studio.capture(START)
    page.locator("#id_script").press_sequentially("#")
    page.keyboard.press("Backspace")
    studio.go_on()
    studio.capture(SOLUTION, "kubectl create namespace shop")
    studio.go_on()
    page.locator('[name="goal"]').last.click()
    studio.go_on()
    assert questions == []


def test_unsaved_commands_bring_a_question_and_cancel_says_that_nothing_was_done(page):
    studio = Studio(page).create("Warned")
    studio.capture(START)
    studio.run("kubectl create namespace shop")
    script, capture = page.locator("#id_script"), page.locator('[value="capture"]')
    script.press_sequentially("# ")
    assert "not saved" in answer(page, capture, accept=False).message
    expect(page.get_by_text("Nothing was done")).to_be_focused()
    assert answer(page, page.get_by_role("link", name="Next"), accept=False).type == "beforeunload"
    expect(script).to_have_value(f"# {START}")
    with page.expect_navigation():
        answer(page, capture, accept=True)
    expect(script).to_have_value(f"{START}\nkubectl create namespace shop")


def test_capture_with_the_editor_open_says_so_and_leaves_its_text(page):
    studio = Studio(page).create("Editing")
    studio.capture(START)
    studio.enter("nano notes.txt")
    expect(page.locator("#editor .ace_text-input")).to_be_focused()
    page.keyboard.type("half a thought")
    page.locator('[value="capture"]').click()
    expect(page.get_by_text("Close the editor, or finish")).to_be_focused()
    assert answer(page, page.locator('[value="mend"]'), accept=False).type == "beforeunload"
    expect(page.get_by_text("You chose to stay")).to_be_focused()
    expect(page.locator('[value="mend"]')).to_have_text("Save and replay")
    expect(page.locator("#editor")).to_contain_text("half a thought")


def test_replacing_all_files_asks_first_and_can_be_taken_back(page):
    studio = Studio(page).create("My own work")
    page.goto(f"/en/teach/exercises/{studio.slug}/files/")
    upload = {"name": "other.zip", "mimeType": "application/zip", "buffer": to_zip("other", example_files())}
    page.locator("#zip").set_input_files(upload)
    replace = page.get_by_role("button", name="Replace all files")
    assert "Replace all files" in answer(page, replace, accept=False).message
    with page.expect_navigation():
        answer(page, replace, accept=True)
    expect(page.locator(".studio > h1")).not_to_have_text("My own work")
    page.get_by_role("link", name="Earlier drafts").click()
    assert violations(page) == []
    page.get_by_role("button", name="Go back to this").click()
    expect(page.locator(".studio > h1")).to_have_text("My own work")


def test_a_copied_lesson_is_edited_with_a_preview_of_each_step_and_errors_that_lead_to_their_line(page):
    page.goto("/en/teach/exercises/")
    page.select_option("#id_lesson", "taints-and-tolerations")
    page.get_by_role("button", name="Make a copy").click()
    page.get_by_role("link", name="en.md").click()
    page.click("#to-task")
    expect(page.locator("#step article")).to_have_attribute("data-step-id", "task")
    source = page.locator("#id_text")
    source.fill(source.input_value().replace("::hint ", "::hnit ", 1))
    page.locator("#problems li", has_text="Unknown line").get_by_role("link").click()
    expect(source).to_be_focused()
    assert source.evaluate("it => it.value.slice(it.selectionStart, it.selectionEnd)").startswith("::hnit ")


@pytest.mark.parametrize(("theme", "width"), [("light", 1440), ("dark", 390)])
def test_every_page_passes_axe_and_fits_its_screen(page, theme, width):
    page.emulate_media(color_scheme=theme, reduced_motion="reduce")
    page.set_viewport_size({"width": width, "height": 800})
    studio = Studio(page).create("Accessible")
    studio.capture(START)
    studio.go_on()
    studio.capture(SOLUTION)
    for stage in ("../", "start/", "solution/", "goals/", "text/", "files/", "publish/", "delete/"):
        page.goto(f"/en/teach/exercises/{studio.slug}/{stage}")
        assert violations(page) == [], stage
        assert page.evaluate("document.documentElement.scrollWidth") <= width, stage
