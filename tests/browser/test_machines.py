from playwright.sync_api import expect

from tests.support.browser import violations

CONFIG = "/var/lib/kubelet/config.yaml"


def test_a_not_ready_node_is_examined_and_mended_over_ssh(sandbox):
    page, node = sandbox.page, sandbox.page.locator('[data-node="node01"]')
    sandbox.run(f"ssh node01 'sudo sed -i s/ca.crt/ac.crt/ {CONFIG}; sudo systemctl restart kubelet'")
    page.click("#skip")
    expect(node).to_contain_text("NotReady")
    expect(node.locator('[data-part="kubelet"]')).to_have_text("✕ kubelet")
    node.get_by_role("button", name="node01").click()
    expect(page.locator("#troubles")).to_contain_text("ac.crt")
    assert violations(page) == []
    page.click("#why-node")
    sandbox.shows("is not as installed")
    expect(sandbox.output.locator("[data-columns]")).to_have_count(0)

    sandbox.run("clear; ssh node01")
    expect(page.locator("#console [id^=prompt]")).to_contain_text("node01")
    sandbox.run("sudo journalctl -u kubelet | tail -n 5")
    sandbox.shows("/etc/kubernetes/pki/ac.crt")
    sandbox.run(f"sudo sed -i s/ac.crt/ca.crt/ {CONFIG}; sudo systemctl restart kubelet")
    expect(node).not_to_contain_text("NotReady")
    expect(page.locator("#troubles")).to_have_count(0)


def test_with_the_api_down_the_diagram_shows_what_runs_and_undo_works(sandbox):
    page, api = sandbox.page, sandbox.page.locator('[data-part="kube-apiserver"]')
    sandbox.run("kubectl run web --image=nginx; kubectl wait --for=condition=Ready pod/web")
    sandbox.run("sudo mv /etc/kubernetes/manifests/kube-apiserver.yaml /tmp")
    expect(api).to_have_text("✕ apiserver")
    sandbox.run("kubectl get pods")
    sandbox.shows("was refused")
    expect(page.locator('[data-pod="web"]')).to_contain_text("Running")
    page.click("#undo-button")
    expect(api).to_have_text("✓ apiserver")
    sandbox.run("clear; kubectl get pods")
    sandbox.shows("Running")
