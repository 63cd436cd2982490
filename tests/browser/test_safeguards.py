from playwright.sync_api import expect


def test_a_learner_is_told_what_they_broke_and_undo_mends_it(visit):
    workspace = visit("/en/lessons/no-room-to-roll/")
    page = workspace.page
    expect(page.locator("#goals")).to_contain_text("Leave the nodes, workloads and rules as they are")
    workspace.run("kubectl label node node01 kubernetes.io/hostname-")
    expect(page.locator("#breach")).to_contain_text("node/node01 no longer has the label kubernetes.io/hostname=node01")
    page.reload()
    expect(page.locator('[data-goal="unmet"]#breach')).to_be_visible()
    expect(page.locator("#goals")).not_to_contain_text("Step done")
    page.click("#undo")
    expect(page.locator("#breach")).to_have_count(0)
