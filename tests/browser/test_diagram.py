import pytest
from playwright.sync_api import expect


def test_a_pod_waits_aside_then_lands_on_its_node(sandbox):
    sandbox.run("""kubectl run picky --image=nginx --overrides='{"spec":{"nodeSelector":{"disk":"ssd"}}}'""")
    expect(sandbox.pods()).to_contain_text("Pending")
    sandbox.pods().click()
    expect(sandbox.inspector).to_contain_text("didn't match Pod's node affinity/selector")
    sandbox.run("kubectl label node node02 disk=ssd")
    expect(sandbox.page.locator('[data-node="node02"]')).to_contain_text("disk=ssd")
    expect(sandbox.pods("node02")).to_contain_text("Running")
    expect(sandbox.pods()).to_have_count(0)
    expect(sandbox.inspector).to_contain_text("Started container picky")


def test_system_pods_are_counted_until_their_namespace_is_chosen(sandbox):
    expect(sandbox.page.locator('[data-node="controlplane"]')).to_contain_text("8 system pods")
    sandbox.page.select_option("#namespace", "kube-system")
    expect(sandbox.pods("controlplane")).to_have_count(8)


def test_a_paused_clock_holds_a_starting_pod(sandbox, visit):
    page = sandbox.page
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    sandbox.run("kubectl run slow --image=nginx")
    unpaused = visit()
    unpaused.run("kubectl run later --image=nginx")
    expect(unpaused.page.locator('[data-pod="later"]')).to_contain_text("Running")
    sandbox.open("/en/sandbox/")
    expect(page.locator('[data-pod="slow"]')).to_contain_text("ContainerCreating")
    page.get_by_role("button", name="Resume").click()
    expect(page.locator('[data-pod="slow"]')).to_contain_text("Running")


def test_a_node_fails_and_recovers_from_the_diagram(sandbox):
    page, node = sandbox.page, sandbox.page.locator('[data-node="node01"]')
    sandbox.run("kubectl create deployment web --image=nginx --replicas=2; sleep 2")
    node.get_by_role("button", name="node01").click()
    page.get_by_role("button", name="Unreachable").click()
    page.click("#skip")
    expect(node).to_contain_text("NotReady")
    expect(node).to_contain_text("unreachable:NoExecute")
    for _ in range(5):
        page.click("#skip")
    expect(sandbox.pods("node01")).to_contain_text("Terminating")
    expect(sandbox.pods("node02")).to_have_count(2)
    page.get_by_role("button", name="Recover").click()
    expect(sandbox.pods("node01")).to_have_count(0)
    expect(node).not_to_contain_text("NotReady")


def test_a_dragged_pane_keeps_its_width(sandbox):
    page = sandbox.page
    page.mouse.move(page.locator("#lesson").bounding_box()["width"], 400)
    page.mouse.down()
    page.mouse.move(720, 400)
    page.mouse.up()
    sandbox.open("/en/sandbox/")
    assert page.locator("#lesson").bounding_box()["width"] == pytest.approx(720, abs=2)


def test_the_chosen_theme_outlasts_the_page(sandbox):
    body = sandbox.page.locator("body")
    expect(body).to_have_css("background-color", "rgb(255, 255, 255)")
    sandbox.page.click("#theme")
    sandbox.page.goto("/en/")
    expect(body).to_have_css("background-color", "rgb(22, 27, 36)")


def test_a_phone_reaches_lesson_terminal_and_diagram(visit):
    workspace = visit("/ru/sandbox/", viewport={"width": 390, "height": 800}, is_mobile=True, has_touch=True)
    page = workspace.page
    page.locator("[data-run]").first.tap()
    workspace.shows("deployment.apps/web created")
    page.tap('[data-show="cluster"]')
    expect(workspace.pods("node01").first).to_be_visible()
    expect(workspace.input).to_be_in_viewport()
    assert page.evaluate("document.body.scrollWidth") == 390


def test_a_crowd_of_pods_arrives_and_leaves(sandbox):
    running = sandbox.page.locator("[data-node] [data-pod]", has_text="Running")
    sandbox.run("kubectl create deployment web --image=nginx --replicas=120")
    expect(running).to_have_count(120)
    sandbox.run("kubectl scale deployment web --replicas=2")
    expect(sandbox.page.locator("[data-pod]")).to_have_count(2)
    expect(running).to_have_count(2)


def test_fifty_nodes_and_a_thousand_pods_are_drawn_densely_and_stay_usable(sandbox):
    page, tiles = sandbox.page, sandbox.page.locator("[data-node] .tile[data-pod]")
    sandbox.run("for i in $(seq 47); do node add n$i; done")
    sandbox.run("kubectl create deployment bad --image=nosuch --replicas=4")
    for name in ("a", "b", "c", "d"):
        sandbox.run(f"kubectl create deployment {name} --image=nginx --replicas=222; sleep 3")
    # The other 106 are the system's.
    expect(tiles).to_have_count(892)
    expect(page.locator("[data-node]")).to_have_count(50)
    expect(page.locator(".tally")).to_contain_text("Running 888")
    assert page.locator(".scene *").count() < 2000

    page.locator(".tile.failing[data-pod]").first.click()
    expect(sandbox.inspector).to_contain_text("nosuch")
    page.fill("#lens", "app=b")
    expect(page.locator(".tile.lit")).to_have_count(222)
    page.fill("#lens", "app=none")
    expect(page.locator(".tile.lit")).to_have_count(0)
    page.set_viewport_size({"width": 390, "height": 844})
    assert page.evaluate("() => document.documentElement.scrollWidth") == 390

    sandbox.run("kubectl delete deployments a b c d")
    expect(page.locator(".pod[data-pod]")).to_have_count(4)
    expect(page.locator(".tile")).to_have_count(0)
