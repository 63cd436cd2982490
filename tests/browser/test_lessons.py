import pytest
from playwright.sync_api import expect

from tests.support.course import LESSONS

# `check-lessons` plays every lesson without a browser. These, which mirror tutorials, are also played with one.
MIRRORED = {
    "relabel-a-pod": "ru",
    "deployment-labels": "ja",
    "taints-and-tolerations": "es",
    "node-labels": "ko",
    "annotations": "ko",
    "dedicated-nodes": "de",
    "node-affinity": "de",
    "pod-affinity": "de",
}


@pytest.mark.parametrize(("slug", "language"), MIRRORED.items())
def test_a_learner_finishes_the_lesson_through_the_page(visit, slug, language):
    lesson = LESSONS[slug]
    workspace = visit(f"/{language}/lessons/{slug}/")
    page = workspace.page
    for step in lesson.steps:
        expect(page.locator(f'[data-step-id="{step.id}"]')).to_be_visible()
        if step.goals:
            expect(page.locator(f"#to-{step.id}")).not_to_have_class("finished")
        if step.prediction:
            page.click(f"#choice-{step.prediction.answer}")
            page.click("#reveal summary")
            expect(page.locator("#answer .good")).to_be_visible()
        for button in page.locator(":is(article, #reveal) > .command [data-run]").all():
            button.click()
            workspace.wait_for_prompt()
        for command in step.solution:
            workspace.run(command)
        if step.goals:
            expect(page.locator(f"#to-{step.id}")).to_have_class("finished")
        page.click("#next")
    expect(page.locator("#lesson-complete")).to_be_visible()
    page.goto("/en/")
    expect(page.locator(f'[data-lesson="{slug}"]')).to_contain_text("Completed")
    expect(page.locator("main")).to_contain_text(f"Lessons completed: 1 of {len(LESSONS)}")


def test_switching_the_language_keeps_the_cluster_and_the_step(visit):
    workspace = visit("/en/lessons/relabel-a-pod/")
    page, second_step = workspace.page, LESSONS["relabel-a-pod"].steps[1].id
    workspace.run("kubectl run kept --image=nginx")
    page.click("#next")
    expect(page.locator(f'[data-step-id="{second_step}"]')).to_be_visible()
    page.click("#languages summary")
    page.get_by_role("link", name="Русский").click()
    expect(page.locator("#reset")).to_have_text("Сбросить")
    expect(page.locator(f'[data-step-id="{second_step}"] h2')).to_have_attribute("lang", "ru")
    expect(page.locator('[data-node="minikube"] [data-pod="kept"]')).to_be_visible()


def test_a_goal_says_what_it_found_and_follows_the_cluster(visit):
    workspace = visit("/en/lessons/taints-and-tolerations/")
    page = workspace.page
    step = next(step for step in LESSONS["taints-and-tolerations"].steps if step.goals)
    page.click(f"#to-{step.id}")
    expect(page.locator('[data-goal="unmet"]').first).to_contain_text("(now:")
    workspace.run("kubectl taint node node01 app=fronend:NoSchedule")
    expect(page.locator('[data-goal="unmet"]')).to_have_count(0)
    workspace.run("kubectl taint node node01 app-")
    page.reload()
    expect(page.locator(f"#to-{step.id}")).to_have_class("finished")


def test_copy_puts_the_command_on_the_clipboard(visit):
    page = visit(permissions=["clipboard-read"]).page
    page.locator("[data-copy]").first.click()
    assert page.evaluate("navigator.clipboard.readText()") == page.locator(".command code").first.text_content()


def test_reset_starts_over(visit):
    workspace = visit("/en/lessons/relabel-a-pod/")
    page = workspace.page
    workspace.run("kubectl run old --image=nginx; echo secret > note")
    page.click("#next")
    page.click("#reset")
    page.get_by_role("button", name="Start over").click()
    expect(page.locator('[data-pod="old"]')).to_have_count(0)
    expect(workspace.output).to_be_empty()
    expect(page.locator("#progress [aria-current]")).to_have_text("1")
    workspace.run("cat note")
    workspace.shows("cat: note")


def test_a_challenge_answers_a_wrong_attempt_and_keeps_its_debrief_until_solved(visit):
    workspace = visit("/en/lessons/the-cuckoo/")
    page = workspace.page
    assert "adopts" not in page.content()
    workspace.run("kubectl scale replicaset shop --replicas=4")
    expect(page.locator("#reply")).to_contain_text("still owns debug")
    page.get_by_role("button", name="Hint 1 of 3").click()
    expect(page.locator("#hints .hint")).to_have_count(1)
    page.click("#undo-button")
    expect(page.locator("#reply")).to_have_count(0)
    workspace.run("kubectl label pod debug app-")
    expect(page.locator("#debrief")).to_contain_text("adopts")
