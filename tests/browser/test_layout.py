"""Every page holds in any font, language and size, and a finger can press whatever is on it."""

from uuid import uuid4

import pytest
from playwright.sync_api import expect

from playground.course.format.spec import LANGUAGES
from tests.support.browser import Workspace
from tests.support.classes import Class
from tests.support.fonts import WIDTHS, use_font
from tests.support.people import Visitor

SIZES = [(1366, 650), (1024, 600), (901, 650), (801, 650), (721, 800), (561, 800), (390, 664), (320, 600)]
STATES = ("connecting", "working", "unsaved", "signed-out", "saved")
PICKY = """kubectl run picky --image=nginx --overrides='{"spec":{"nodeSelector":{"disk":"ssd"}}}'"""
BUSY = f"kubectl create deployment web --image=nginx --replicas=4; kubectl expose deployment web --port=80; {PICKY}"

# Code and tables may scroll sideways, and what is cut with an ellipsis is meant to be.
SPILLS = """() => {
  const boxes = "html, .site, .site .button, .toolbar, .controls, .reading, #step-buttons, #preview, .scene, .node,"
    + " #inspector, main, .card, .item, .box, dialog, button, .button";
  const spills = [...document.querySelectorAll(boxes)].filter(
    (box) => box.clientWidth > 1 && box.scrollWidth > box.clientWidth + 1 && !box.matches(":has(> .splitter)"));
  const outside = [...document.querySelectorAll(".site > *, .toolbar button")].filter((element) => {
    const { left, right, width } = element.getBoundingClientRect();
    return width && (left < 0 || right > document.documentElement.clientWidth + 1);
  });
  return [...spills, ...outside].map((element) => element.cloneNode().outerHTML.slice(0, 100));
}"""

# A checkbox is pressed through its label, and a link in a lesson's sentence is as high as its line.
SMALL_TARGETS = """() => [...document.querySelectorAll("a[href], button, summary, select, textarea, input")]
  .filter((element) => element.checkVisibility() && !element.matches(".prose a, .ace_text-input"))
  .map((element) => element.matches("[type=checkbox], [type=radio]") ? element.labels[0] : element)
  .filter((element) => Math.min(element.offsetWidth, element.offsetHeight) < 44)
  .map((element) => element.outerHTML.slice(0, 100))"""


def spills(page, sizes=SIZES):
    found = {}
    for width, height in sizes:
        page.set_viewport_size({"width": width, "height": height})
        found[width] = page.evaluate(SPILLS)
    return {width: elements for width, elements in found.items() if elements}


@pytest.fixture
def sandbox(new_page):
    """Not yet open, since each test chooses its font first."""
    return Workspace(new_page())


@pytest.fixture(scope="module")
def instructor(server):
    return Visitor(server).become_instructor(f"A teacher with a long name {uuid4().hex[:6]}")


@pytest.fixture(scope="module")
def pages(server, instructor):
    """A page of each kind, without its language."""
    room = Class(instructor)
    board = room.assign("the-cuckoo")
    member = room.admit(Visitor(server))
    instructor.post("/en/teach/exercises/", title="Layout", language="en", action="new")
    exercise = instructor.url.removeprefix(server.url).removesuffix("start/")
    own = ["", "account/", "account/password/", "classes/", "teach/", "teach/invitations/", "teach/exercises/"]
    own += [f"join/{room.code}/", f"teach/learners/{member}/", "lessons/first-steps/", "lessons/the-cuckoo/"]
    made = [room.path, f"{room.path}assign/", f"{room.path}projector/", board, f"{board}learners/{member}/"]
    made += [f"{exercise}{stage}/" for stage in ("start", "text", "files", "publish")]
    return [*own, *(path.removeprefix("/en/") for path in made)]


@pytest.mark.parametrize("font", WIDTHS)
def test_the_tests_own_font_is_the_one_that_is_measured(sandbox, font):
    use_font(sandbox.page, font)
    sandbox.open("/en/sandbox/")
    measure = """([family, text]) => Object.assign(new OffscreenCanvas(1, 1).getContext("2d"),
      { font: `100px "${family}"` }).measureText(text).width"""
    samples = [("Inter", "Wi Жщ"), ("JetBrains Mono", "a-1 ✓"), ("Inter", "日本語한국")]
    assert tuple(round(sandbox.page.evaluate(measure, sample) * 2) for sample in samples) == WIDTHS[font]


@pytest.mark.parametrize("font", ["narrow", "wide"])
def test_the_workspace_fits_in_every_language(sandbox, instructor, font):
    page = sandbox.page
    use_font(page, font)
    for cookies in ([], instructor.browser_cookies):
        page.context.add_cookies(cookies)
        sandbox.open("/en/sandbox/").run(f"kubectl delete all --all; {BUSY}")
        for language in LANGUAGES:
            sandbox.open(f"/{language}/sandbox/")
            assert spills(page) == {}, language
            if not cookies:
                page.click('[data-show="cluster"]')
                page.click('[data-pod="picky"]')
                expect(page.locator("#fix-1")).to_be_attached()
                assert spills(page) == {}, language


def test_the_editor_fits_in_every_language(sandbox):
    use_font(sandbox.page, "wide")
    sandbox.open("/en/sandbox/").enter("vi a-manifest-with-a-rather-long-name.yaml")
    expect(sandbox.page.locator("#editor")).to_be_visible()
    for language in LANGUAGES:
        sandbox.open(f"/{language}/sandbox/")
        expect(sandbox.page.locator("#editor")).to_be_visible()
        assert spills(sandbox.page) == {}, language


@pytest.mark.parametrize("font", WIDTHS)
def test_the_header_fits_in_every_language_and_state(sandbox, instructor, server, font):
    page = sandbox.page
    use_font(page, font)
    heights = """(states) => states.map((state) => {
      document.getElementById("connection").dataset.state = state;
      const header = document.querySelector(".site");
      return header.scrollWidth > innerWidth ? Infinity : header.offsetHeight;
    })"""
    for cookies in ([], instructor.browser_cookies):
        page.context.add_cookies(cookies)
        for language in LANGUAGES:
            sandbox.open(f"/{language}/sandbox/")
            for width in (1024, 901, 721, 561, 390):
                page.set_viewport_size({"width": width, "height": 800})
                rows = 2 if font == "wide" else 1
                assert max(page.evaluate(heights, STATES)) <= 52 * rows, (language, width)
    page.click("#open-nav")
    page.locator("#nav a").last.click()
    expect(page).to_have_url(f"{server.url}/{language}/teach/")


@pytest.mark.parametrize(("font", "languages"), [("wide", LANGUAGES), ("narrow", ["ru"])], ids=["wide", "narrow"])
def test_every_kind_of_page_fits(sandbox, instructor, pages, font, languages):
    page, found = sandbox.page, {}
    use_font(page, font)
    for cookies, paths in (([], ["sign-in/", "sign-up/"]), (instructor.browser_cookies, pages)):
        page.context.add_cookies(cookies)
        for path in (f"/{language}/{path}" for language in languages for path in paths):
            assert page.goto(path).ok, path
            found[path] = spills(page, [(901, 650), (390, 664)])
    assert {path: elements for path, elements in found.items() if elements} == {}


def test_a_finger_has_44_px_on_every_kind_of_page(visit, instructor, pages):
    workspace = visit(viewport={"width": 390, "height": 844}, is_mobile=True, has_touch=True)
    page, found = workspace.page, {}
    use_font(page, "narrow")
    workspace.open("/en/sandbox/").run(f"touch a.yaml; {BUSY}")
    for control in ("#files summary", "#languages summary", '[data-tab="history"]', '[data-show="cluster"]'):
        page.tap(control)
        found[control] = page.evaluate(SMALL_TARGETS)
    for control, result in (('[data-pod="picky"]', "#fix-1"), ("#fix-1", "#run-previewed"), ("#reset", "dialog[open]")):
        page.tap(control)
        expect(page.locator(result)).to_be_visible()
        found[control] = page.evaluate(SMALL_TARGETS)
    grip = page.locator(".splitter").last.evaluate("splitter => ({ ...getComputedStyle(splitter, '::after') })")
    assert (grip["width"], grip["height"]) == ("44px", "44px")
    for cookies, paths in (([], ["sign-in/", "sign-up/"]), (instructor.browser_cookies, pages)):
        page.context.add_cookies(cookies)
        for path in paths:
            page.goto(f"/en/{path}")
            if page.locator("#connection").count():
                workspace.wait_until_saved()
            found[path] = page.evaluate(SMALL_TARGETS) + page.evaluate(SPILLS)
    assert {place: elements for place, elements in found.items() if elements} == {}
