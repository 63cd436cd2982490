import csv
import io
import re
import shlex

import pytest
from playwright.sync_api import expect

from tests.support import studio
from tests.support.browser import Workspace, press, violations
from tests.support.classes import Class
from tests.support.paths import ROOT
from tests.support.people import PASSWORD, Visitor

MANUAL = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
LESSON = "taints-and-tolerations"


def create_class(page):
    page.get_by_role("link", name="Teach", exact=True).click()
    page.get_by_label("Name of the class").fill("Class 1")
    press(page, "Create class")
    return page.locator("#code").inner_text()


def join(page, code, name):
    page.goto("/classes")
    page.get_by_label("Class code").fill(code.lower())
    press(page, "Find the class")
    expect(page.locator("#privacy")).to_contain_text("What your instructor can see")
    page.get_by_label("Your name").fill(name)
    press(page, "Join the class")
    expect(page.get_by_role("main")).to_contain_text(f"You are in this class as “{name}”")


def download_results(page):
    press(page, "Class 1")
    with page.expect_download() as download:
        press(page, "Download CSV")
    assert download.value.suggested_filename == "Class 1.csv"
    return download.value.path().read_bytes().decode()


def test_the_whole_way_from_writing_an_exercise_to_its_results(new_page, teacher):
    page = new_page(teacher, timezone_id="Europe/Berlin")
    studio.author_and_publish(page, "Three replicas")
    code = create_class(page)
    press(page, "Assign…")
    page.get_by_label("Three replicas").check()
    page.get_by_label("Due").fill("2100-07-01T17:00")
    page.get_by_label("Solutions").uncheck()
    press(page, "Assign")
    press(page, "Live board")
    expect(page.locator("#summary")).to_have_text("Nobody has joined yet.")
    loads = []
    page.on("load", loads.append)

    solver, other = new_page(timezone_id="Asia/Tokyo"), new_page()
    join(solver, code, "学習者")
    join(other, code, "=Учащийся")
    expect(solver.locator(".item time")).to_have_text(re.compile(r"Jul 2, 2100, 12:00\sAM"))
    rows = page.locator("#rows [role=row]")
    expect(rows).to_have_text([re.compile(r"=Учащийся.*Not started", re.S), re.compile(r"学習者.*Not started", re.S)])

    for learner in (solver, other):
        press(learner, "Three replicas")
        Workspace(learner).wait_for_prompt()
        assert studio.SOLUTION not in learner.content()
    other.click("#hint")
    Workspace(other).run("kubectl scale deployment wbe --replicas=3")
    Workspace(solver).run(studio.SOLUTION)
    expect(rows.last).to_contain_text("Done")
    expect(rows.first).to_contain_text("Stuck")
    expect(rows.first.locator(".hints")).to_have_text("1")
    expect(page.locator("#groups .card:has([data-cause=goal]) a").first).to_have_text("=Учащийся")
    timer = rows.first.locator("[data-since]")
    expect(timer).to_have_text(re.compile(r"\d\d:\d\d"))
    expect(timer).not_to_have_text(timer.inner_text())
    assert loads == []

    text = download_results(page)
    assert text.startswith("\ufeffLearner,")
    _, begun, done = csv.reader(io.StringIO(text))
    assert begun == ["'=Учащийся", "Three replicas", "In progress", "0", "1", "1", "2100-07-01 17:00:00", "", "Newest"]
    assert done[:-2] == ["学習者", "Three replicas", "Done", "1", "1", "0", "2100-07-01 17:00:00"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", done[-2])


def test_the_manual_s_first_class_goes_as_it_says(new_page, server):
    command, mistake, error, mend, results = re.findall(r"```\w+\n(.*?)\n```", MANUAL, re.DOTALL)
    page, learner = new_page(timezone_id="Europe/Berlin"), new_page()
    page.goto(re.search(r"/en/set-password/\w+/", server.command(*shlex.split(command)[1:]).stdout)[0])
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same password again").fill(PASSWORD)
    page.keyboard.press("Enter")
    code = create_class(page)
    press(page, "Assign…")
    page.get_by_label("Taints and tolerations").check()
    press(page, "Assign")
    join(learner, code, "Learner 1")
    press(page, "Live board")

    press(learner, "Taints and tolerations")
    Workspace(learner).wait_for_prompt()
    learner.click("#to-taint")
    expect(learner.locator('[data-step-id="taint"]')).to_be_visible()
    Workspace(learner).run(mistake)
    expect(page.locator("#groups a")).to_have_text(["Learner 1"] * 2)
    expect(page.locator("#groups code.bad")).to_have_text(error)
    Workspace(learner).run(mend)
    expect(page.locator("#nobody-stuck")).to_be_visible()
    assert download_results(page).splitlines() == f"\ufeff{results}".splitlines()


def test_an_instructor_replays_a_learner_and_lets_them_back_in(new_page, server, teacher):
    group, visitor = Class(teacher), Visitor(server)
    board = group.assign(LESSON)
    group.admit(visitor)
    learner, page = Workspace(new_page(visitor)).open(f"/en/lessons/{LESSON}/"), new_page(teacher)
    learner.run("kubectl run one --image=nginx")
    page.goto(board)
    press(page, "Learner 1")
    watch, pods = Workspace(page), page.locator("[data-pod]")
    learner.run("kubectl run two --image=nginx")
    watch.shows("pod/two created")
    expect(pods).to_have_count(2)
    expect(page.locator("#terminal-input, #reset, #skip")).to_have_count(0)

    page.locator("#inputs button", has_text="run one").click()
    expect(watch.output).to_have_text(re.compile(r"run one.*pod/one created\s*$", re.S))
    expect(pods).to_have_count(1)
    pods.click()
    expect(watch.inspector).to_contain_text("Pod one")
    page.locator("#inputs [aria-current]").press("ArrowUp")
    expect(pods).to_have_count(0)
    page.click("#live")
    expect(pods).to_have_count(2)

    press(page, "Learner 1")
    press(page, "Make a recovery link")
    phone, link = new_page(), page.get_by_role("textbox", name="Recovery link").input_value()
    page.reload()
    phone.goto(link)
    press(phone, "Open my work")
    press(phone, "Taints and tolerations")
    Workspace(phone).shows("pod/two created")
    expect(learner.output).not_to_contain_text("pod/two created")


def test_a_due_date_stays_the_same_moment_when_it_is_saved_from_another_zone(new_page, teacher):
    board = Class(teacher).assign(LESSON, {"due_at": "2100-01-10T17:00", "zone": "Asia/Tokyo"})
    page = new_page(teacher, timezone_id="America/New_York")
    page.goto(f"{board}terms/")
    expect(page.get_by_label("Due")).to_have_value("2100-01-10T03:00")
    press(page, "Save")
    expect(page.locator(".item time")).to_have_attribute("datetime", "2100-01-10T08:00:00+00:00")


@pytest.mark.parametrize(("language", "theme", "width"), [("ja", "light", 1280), ("ru", "dark", 390)])
def test_every_page_fits_the_screen_and_axe_finds_nothing_serious(new_page, server, teacher, language, theme, width):
    group, visitor = Class(teacher), Visitor(server)
    board = group.assign(LESSON, {"due_at": "2020-01-10T17:00"})
    member = group.admit(visitor, "Учащийся" * 7)
    look = {"color_scheme": theme, "viewport": {"width": width, "height": 800}}
    learner, page, stranger = new_page(visitor, **look), new_page(teacher, **look), new_page(**look)
    Workspace(learner).open(f"/en/lessons/{LESSON}/").run("kubectl get pdos")
    for who, path, content in [
        (stranger, f"/en/join/{group.code}/", "#privacy"),
        (learner, "/en/classes/", ".item"),
        (page, "/en/teach/", ".item"),
        (page, group.path, "#code"),
        (page, f"{group.path}assign/", "fieldset"),
        (page, f"{group.path}projector/", "#code"),
        (page, f"/en/teach/learners/{member}/", "#recovery"),
        (page, board, "#groups a"),
        (page, f"{board}learners/{member}/", "#inputs .failed"),
    ]:
        who.goto(path.replace("/en/", f"/{language}/"))
        expect(who.locator(content).first).to_be_visible()
        assert violations(who) == []
        assert who.evaluate("document.documentElement.scrollWidth") <= width, path
