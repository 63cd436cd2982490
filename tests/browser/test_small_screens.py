"""What a learner needs to see stays in sight on a small laptop and on a phone."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import Workspace, violations
from tests.support.course import LESSONS
from tests.support.fonts import use_font

SCREENS = {
    "laptop": {"viewport": {"width": 1366, "height": 650}},
    "netbook": {"viewport": {"width": 1024, "height": 600}, "color_scheme": "dark"},
    "phone": {"viewport": {"width": 390, "height": 740}, "is_mobile": True, "has_touch": True},
}
WEB = "kubectl create deployment web --image=nginx --replicas={}; sleep 3"


@pytest.fixture
def on_screen(new_page):
    def on_screen(name, path="/en/sandbox/"):
        workspace = Workspace(new_page(reduced_motion="reduce", **SCREENS[name]))
        use_font(workspace.page, "usual")
        return workspace.open(path)

    return on_screen


@pytest.mark.parametrize("screen", SCREENS)
def test_several_pods_of_each_node_stay_in_sight_beside_the_inspector(on_screen, screen):
    workspace = on_screen(screen)
    page = workspace.page
    workspace.run(f"kubectl create service clusterip web --tcp=80; {WEB.format(8)}")
    if screen == "phone":
        page.tap('[data-show="cluster"]')
    workspace.pods("node01").first.click()
    expect(page.locator("#placement h4")).to_be_in_viewport(ratio=1)
    for node in ("node01", "node02"):
        for number in range(4):
            expect(workspace.pods(node).nth(number)).to_be_in_viewport(ratio=0.99)
    expect(workspace.input).to_be_in_viewport()
    assert violations(page) == []

    workspace.input.click()
    expect(page.locator("#interrupt")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("screen", SCREENS)
def test_a_previews_new_pod_is_brought_into_sight(on_screen, screen):
    workspace = on_screen(screen)
    workspace.run(f"for i in $(seq 9); do node add w$i; done; {WEB.format(110)}")
    workspace.input.fill("""kubectl run late --image=nginx --overrides='{"spec":{"nodeName":"w9"}}'""")
    workspace.input.press("Alt+Enter")
    expect(workspace.page.locator(".pod.created")).to_be_in_viewport(ratio=0.99)
    assert violations(workspace.page) == []


def test_every_challenge_shows_its_goals_and_hints_above_the_fold(on_screen):
    workspace = on_screen("laptop")
    for slug in (slug for slug, lesson in LESSONS.items() if lesson.challenge):
        page = workspace.open(f"/en/lessons/{slug}/").page
        expect(page.locator("#goals"), slug).to_be_in_viewport(ratio=0.99)
        expect(page.locator("#hint"), slug).to_be_in_viewport(ratio=0.99)
        expect(page.locator(".file").first).to_contain_text("apiVersion")


def test_what_the_diagram_shows_can_be_typed_back(sandbox):
    page = sandbox.page
    sandbox.run("kubectl create namespace shop; kubectl create deployment web --image=nginx -n shop")
    sandbox.run(f"kubectl get pod {page.locator('.pod .name').inner_text()} -o name")
    sandbox.shows(f"pod/{page.locator('.pod').get_attribute('data-pod')}")
    sandbox.run(f"kubectl taint node controlplane {page.locator('.taint').inner_text()}-")
    sandbox.shows("node/controlplane untainted")


def test_the_chosen_language_is_remembered(sandbox, server):
    page = sandbox.page
    page.click("#languages summary")
    page.get_by_role("link", name="Русский").click()
    expect(page).to_have_url(f"{server.url}/ru/sandbox/")
    # Somebody else's link is no choice.
    page.goto("/de/")
    page.goto("/")
    expect(page).to_have_url(f"{server.url}/ru/")
