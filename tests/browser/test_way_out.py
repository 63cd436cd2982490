"""Undo and Redo, Reset's dialog, restarting a step, and predictions."""

from playwright.sync_api import expect

from tests.support.course import LESSONS


def test_undo_names_the_change_and_redo_brings_it_back(sandbox):
    page = sandbox.page
    sandbox.run("kubectl run web --image=nginx")
    page.click("#skip")
    expect(page.locator("#undo-button")).to_contain_text("+1 min")
    expect(page.locator("#clock")).to_contain_text("01:")
    page.click("#undo-button")
    expect(page.locator("#undo-button")).to_contain_text("kubectl run web")
    expect(page.locator("#clock")).to_contain_text("00:")
    page.click("#undo-button")
    expect(page.locator("[data-pod]")).to_have_count(0)
    page.click("#redo-button")
    expect(page.locator('[data-pod="web"]')).to_be_visible()


def test_the_reset_dialog_says_that_finished_steps_go(visit):
    page = visit("/en/lessons/annotations/").page
    page.click("#reset")
    expect(page.locator("#reset-dialog")).to_contain_text("finished steps")


def test_the_shown_solution_works_after_a_wrong_attempt(visit):
    lesson = LESSONS["taints-and-tolerations"]
    last = next(step for step in reversed(lesson.steps) if step.wrong and step.solution)
    workspace = visit(f"/en/lessons/{lesson.slug}/")
    page = workspace.page
    for step in lesson.steps[: lesson.steps.index(last) + 1]:
        page.click(f"#to-{step.id}")
        expect(page.locator(f'[data-step-id="{step.id}"]')).to_be_visible()
        tried = step.wrong[0].run if step is last else step.solution
        for command in [*(it.run for it in step.commands.values()), *tried]:
            workspace.run(command)
    expect(page.locator("#reply")).to_be_visible()
    page.click(".solution summary")
    for button in page.locator(".solution [data-run]").all():
        button.click()
        workspace.wait_for_prompt()
    workspace.shows("as when this step began")
    expect(page.locator(f"#to-{last.id}")).to_have_class("finished")


def test_a_typed_command_opens_the_explanation_which_stays_open_and_fixes_the_prediction(visit):
    step = next(step for step in LESSONS["taints-and-tolerations"].steps if step.prediction)
    wrong = next(choice for choice in step.prediction.choices if choice != step.prediction.answer)
    workspace = visit("/en/lessons/taints-and-tolerations/")
    page = workspace.page
    page.click(f"#to-{step.id}")
    page.click(f"#choice-{wrong}")
    expect(page.locator(f"#choice-{wrong}")).to_have_attribute("aria-pressed", "true")
    for command in page.locator("article > .command code").all_text_contents():
        workspace.run(command.replace("kubectl ", "k  ", 1))
    for _ in ("as it opens", "as reloaded"):
        expect(page.locator("#answer .bad")).to_be_visible()
        page.locator(f"#choice-{step.prediction.answer}").dispatch_event("click")
        workspace.run("true")
        expect(page.locator(f"#choice-{wrong}")).to_have_attribute("aria-pressed", "true")
        page.reload()


def test_reading_the_answer_first_is_no_prediction(visit):
    step = next(step for step in LESSONS["taints-and-tolerations"].steps if step.prediction)
    workspace = visit("/en/lessons/taints-and-tolerations/")
    page = workspace.page
    page.click(f"#to-{step.id}")
    page.click("#reveal summary")
    page.locator(f"#choice-{step.prediction.answer}").dispatch_event("click")
    workspace.run("true")
    expect(page.locator("#answer")).not_to_contain_text("You predicted it")


def test_a_solution_says_that_it_needs_the_steps_that_were_skipped(visit):
    page = visit("/en/lessons/first-steps/").page
    page.click(f"#to-{[step for step in LESSONS['first-steps'].steps if step.solution][-1].id}")
    page.click(".solution summary")
    expect(page.locator("#skipped-steps")).to_be_visible()


def test_a_double_click_runs_a_command_once(sandbox):
    sandbox.page.locator("[data-run]").first.dblclick()
    sandbox.run("echo the $((1 + 1))nd")
    sandbox.shows("the 2nd")
    expect(sandbox.output.locator(".input")).to_have_count(2)
