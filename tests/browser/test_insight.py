from playwright.sync_api import expect

from tests.support.placing import pod, requests


def test_the_extra_pod_of_a_relabelling_is_explained(visit):
    workspace = visit("/en/lessons/relabel-a-pod/")
    page = workspace.page
    workspace.run("kubectl label $(kubectl get pods -l app=kubernetes-bootcamp -o name | head -1) app=v1 --overwrite")
    expect(workspace.pods("minikube")).to_have_count(4)
    workspace.pods("minikube").last.click()
    chain = [
        "app=v1 --overwrite",
        "changed from kubernetes-bootcamp to v1",
        "let it go",
        "wanted 2 and had 1",
        "created",
    ]
    expect(page.locator("#story li")).to_contain_text(chain)
    page.get_by_role("button", name="Events").click()
    expect(page.locator("#events > ol > li").first.locator("li")).to_contain_text(chain)


def test_a_pending_pod_is_explained_in_the_learners_language_and_a_fix_places_it(visit):
    workspace = visit("/es/lessons/taints-and-tolerations/")
    page = workspace.page
    workspace.run("kubectl taint nodes node01 app=fronend:NoSchedule; kubectl create -f my-pod.yml")
    workspace.pods().click()
    rows = page.locator("#placement tr")
    expect(rows).to_contain_text(["node-role.kubernetes.io/control-plane:NoSchedule", "app=fronend:NoSchedule"])
    expect(rows.last).to_contain_text("tolera ")
    workspace.run("why pod frontend")
    workspace.shows("tolera ")

    page.click("#fix-1")
    expect(page.locator('[data-node="node01"] .pod.placed')).to_contain_text("frontend")
    page.click("#run-previewed")
    expect(workspace.pods("node01")).to_contain_text("Running")


def test_a_preview_saves_nothing_and_undo_steps_back(sandbox):
    page = sandbox.page
    sandbox.run("kubectl create deployment web --image=nginx --replicas=2; sleep 2")
    sandbox.input.fill("kubectl drain node01 --ignore-daemonsets")
    sandbox.input.press("Alt+Enter")
    expect(page.locator('[data-node="node01"] .pod.removed')).to_have_count(1)
    expect(page.locator('[data-node="node02"] .pod.created')).to_have_count(1)
    page.click("#close-preview")
    expect(page.locator(".pod.ready")).to_have_count(2)
    expect(page.locator("#nodes")).not_to_contain_text("SchedulingDisabled")

    sandbox.input.press("Enter")
    expect(sandbox.pods("node01")).to_have_count(0)
    sandbox.wait_for_prompt()
    page.click("#undo-button")
    expect(sandbox.pods("node01")).to_contain_text("Running")
    page.get_by_role("button", name="History").click()
    page.get_by_role("button", name="Back to before this").click()
    expect(page.locator("[data-pod]")).to_have_count(0)
    expect(page.locator("#undo-button")).to_be_disabled()


def test_the_lens_lights_what_matches_and_nodes_are_grouped(sandbox):
    page, lit = sandbox.page, sandbox.page.locator(".lit")
    sandbox.run("kubectl create deployment web --image=nginx --replicas=2; kubectl run db --image=redis -l app=db")
    sandbox.run("kubectl label node node01 zone=north")
    page.fill("#lens", "app in (db)")
    expect(lit).to_have_attribute("data-pod", "db")
    page.fill("#lens", "zone")
    expect(lit).to_have_attribute("data-node", "node01")
    page.fill("#lens", "app in (")
    expect(page.locator("#lens-result")).to_contain_text("expected")
    page.locator("#legend button").hover()
    expect(lit).to_contain_text(["web-", "web-"])
    page.select_option("#group-by", "zone")
    expect(page.locator(".group", has_text="zone=north").locator("[data-node]")).to_have_attribute(
        "data-node", "node01"
    )
    expect(page.locator("[data-node] [data-pod]")).to_have_count(3)


def test_a_tip_stands_under_the_error(sandbox):
    sandbox.run("kubectl get pdos")
    expect(sandbox.output.locator(".stderr")).to_have_text('error: the server doesn\'t have a resource type "pdos"')
    expect(sandbox.output.locator(".stderr + .tip")).to_contain_text("Did you mean pods?")


def test_a_fix_works_from_a_shell_in_a_pod(sandbox):
    page = sandbox.page
    sandbox.run("""kubectl run picky --image=nginx --overrides='{"spec": {"nodeSelector": {"disk": "ssd"}}}'""")
    sandbox.run("kubectl run box -it --image=busybox -- sh")
    page.click('[data-pod="picky"]')
    page.click("#fix-1")
    expect(page.locator("#preview")).to_contain_text("placed: 1")
    page.click("#run-previewed")
    expect(page.locator('[data-node] [data-pod="picky"]')).to_contain_text("Running")
    expect(page.locator("#prompt")).to_have_text("/ #")


def test_the_inspector_follows_a_pod_that_a_fix_replaces(sandbox):
    page, selected = sandbox.page, sandbox.page.locator(".pod.selected")
    sandbox.run(pod("big", requests(cpu="64")))
    sandbox.pods().click()
    page.click("#fix-1")
    page.click("#run-previewed")
    expect(selected).to_contain_text("Running")
    expect(page.locator("#placement")).to_contain_text("Why is it here?")
    sandbox.wait_for_prompt()
    page.click("#undo-button")
    expect(selected).to_contain_text("Pending")
    expect(page.locator("#fix-1")).to_be_visible()
    page.click("#redo-button")
    expect(selected).to_contain_text("Running")
    sandbox.run("kubectl delete pod big")
    expect(sandbox.inspector).to_contain_text("no longer exists")
