import signal

import pytest
from playwright.sync_api import expect

from tests.support.browser import Workspace
from tests.support.course import LESSONS


def test_two_sessions_are_isolated(visit):
    first, second = visit(), visit()
    first.run("kubectl run mine --image=nginx; echo private > note")
    second.run("kubectl get pods; cat note")
    second.shows("No resources found in default namespace.")
    expect(second.output).not_to_contain_text("private")
    expect(second.page.locator("[data-pod]")).to_have_count(0)
    assert first.page.request.get("/en/sandbox/file/?path=note").text() == "private\n"
    assert second.page.request.get("/en/sandbox/file/?path=note").status == 404


def test_two_tabs_stay_in_step(sandbox):
    other = Workspace(sandbox.page.context.new_page()).open("/de/sandbox/")
    sandbox.run("kubectl run shared --image=nginx")
    other.shows("pod/shared created")
    expect(other.page.locator('[data-pod="shared"]')).to_contain_text("Running")
    other.run("kubectl delete pod shared")
    sandbox.shows('pod "shared" deleted')
    expect(sandbox.page.locator("[data-pod]")).to_have_count(0)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["stopped", "killed"])
def test_a_restart_loses_nothing(visit, own_server, how):
    steps = LESSONS["taints-and-tolerations"].steps
    step = next(step for step in steps if step.goals)
    workspace = visit("/en/lessons/taints-and-tolerations/", at=own_server.start())
    page = workspace.page
    workspace.run("kubectl run kept --image=nginx; kubectl taint node node01 app=fronend:NoSchedule")
    workspace.run("echo in-a-file > note; name=in-a-variable; alias kg='kubectl get'")
    expect(page.locator(f"#to-{step.id}")).to_have_class("finished")

    own_server.stop(how)
    expect(page.locator("#connection")).to_have_attribute("data-state", "connecting")
    workspace.enter("echo typed while down >> note")
    own_server.start()
    workspace.wait_for_prompt()
    workspace.run('echo "$(cat note | xargs), $name, $(kg pods -o name)"')

    for _ in ("as reconnected", "as reloaded"):
        workspace.shows("in-a-file typed while down, in-a-variable, pod/kept")
        expect(workspace.output.get_by_text("pod/kept created")).to_have_count(1)
        expect(workspace.pods("node01")).to_contain_text("kept")
        expect(page.locator(f"#to-{step.id}")).to_have_class("finished")
        page.reload()
    assert own_server.log == ""


def test_markup_in_an_annotation_stays_text(sandbox):
    markup = "<script>window.ran=1</script><img src=x onerror=window.ran=1>"
    sandbox.run(f"kubectl run web --image=nginx --annotations='note={markup}'")
    sandbox.run("kubectl describe pod web; touch '<img src=x onerror=window.ran=1>'")
    sandbox.page.click('[data-pod="web"]')
    expect(sandbox.inspector).to_contain_text(markup)
    sandbox.shows(f"note: {markup}")
    sandbox.page.reload()
    sandbox.shows(f"note: {markup}")
    expect(sandbox.page.locator("main script, main img")).to_have_count(0)
    assert sandbox.page.evaluate("window.ran") is None


@pytest.mark.parametrize(
    "runaway",
    ["while true; do :; done", "echo './again' > again; chmod +x again; ./again"],
    ids=["an endless loop", "a script that runs itself"],
)
def test_a_runaway_gets_an_error_while_another_session_carries_on(visit, runaway):
    reckless, neighbour = visit(), visit()
    reckless.run("kubectl run kept --image=nginx")
    reckless.enter(runaway)
    neighbour.run("kubectl get nodes")
    neighbour.shows("node02")
    expect(reckless.output.locator(".stderr, .tip").last).to_contain_text("limit")
    reckless.run("kubectl get pods -o name | tr a-z A-Z")
    reckless.shows("POD/KEPT")


def test_a_reset_keeps_its_place_among_what_is_typed_while_the_server_is_down(visit, own_server):
    workspace = visit(at=own_server.start())
    own_server.stop()
    expect(workspace.page.locator("#connection")).to_have_attribute("data-state", "connecting")
    workspace.enter("touch before")
    workspace.page.click("#reset")
    workspace.page.get_by_role("button", name="Start over").click()
    workspace.enter("touch after; ls")
    own_server.start()
    workspace.wait_for_prompt()
    expect(workspace.output.locator(".stdout")).to_have_text("after")
