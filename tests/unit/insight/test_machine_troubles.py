import pytest

from playground.course.running.start import start_sandbox
from playground.insight.details import details_of
from playground.insight.diagram import Drawer
from playground.insight.tips import with_tips
from playground.insight.why_command import why_command
from playground.sandbox.inputs import Line

MANIFESTS = "/etc/kubernetes/manifests"
RESTART = "sudo systemctl daemon-reload; sudo systemctl restart kubelet"
BAD_FLAG = f"sudo sed -i 's/-elect=/-elct=/; s/periodSeconds: 10/periodSeconds: 9/' {MANIFESTS}/kube-scheduler.yaml"
FAULTS = {
    "stopped": ("ssh node01 sudo systemctl stop kubelet", "kubelet", ["`kubelet` is stopped"]),
    "configuration": (
        f"ssh node01 'sudo sed -i s/ca.crt/missing.crt/ /var/lib/kubelet/config.yaml; {RESTART}'",
        "kubelet",
        ["fails when it starts", "`/var/lib/kubelet/config.yaml` is not as installed", "+    clientCAFile"],
    ),
    "kubeconfig": (
        f"ssh node01 'sudo sed -i s/:6443/:6553/ /etc/kubernetes/kubelet.conf; {RESTART}'",
        "kubelet",
        ["cannot report", "connection refused", "`/etc/kubernetes/kubelet.conf` is not as installed"],
    ),
    "runtime": ("ssh node01 sudo systemctl stop containerd", "containerd", ["`containerd` is stopped"]),
    "flag": (BAD_FLAG, "kube-scheduler", ["unknown flag: --leader-elct", "+    - --leader-elct=true", "stay Pending"]),
    "moved": (f"sudo mv {MANIFESTS}/kube-apiserver.yaml /tmp", "kube-apiserver", ["no valid manifest", "is gone"]),
    "image": (
        f"sudo sed -i s/manager:v/manager:nosuch/ {MANIFESTS}/kube-controller-manager.yaml",
        "kube-controller-manager",
        ["cannot be pulled", "+    image: "],
    ),
}


@pytest.fixture(scope="module")
def healthy():
    return start_sandbox(None, seed=1, now_ms=1_767_225_600_000)


def broken(healthy, command):
    sandbox = healthy.copy()
    assert not sandbox.run_script(command).stderr
    sandbox.advance_to(sandbox.cluster.now_ms + 90_000)
    return sandbox


def why(sandbox, words, **options):
    return sandbox.run_script(f"why {words}", commands={"why": why_command(**options)}).stdout


def failing(drawer):
    return [part.name for node in drawer.draw().nodes for part in node.parts if not part.works]


def test_a_healthy_cluster_shows_its_parts_and_no_trouble(healthy):
    assert [len(node.parts) for node in Drawer(healthy.cluster).draw().nodes] == [5, 1, 1]
    assert failing(Drawer(healthy.cluster)) == []
    assert why(healthy.copy(), "cluster") == "No service or control plane component has failed.\n"


@pytest.mark.parametrize(("command", "part", "said"), FAULTS.values(), ids=FAULTS)
def test_why_leads_to_the_broken_line(healthy, command, part, said):
    sandbox = broken(healthy, command)
    output = why(sandbox, "cluster")
    assert [words for words in said if words not in output] == [], output
    assert part in failing(Drawer(sandbox.cluster))
    assert details_of(sandbox.cluster, "any", f"Node//{'node01' if 'node01' in command else 'controlplane'}").troubles


def test_a_harmless_edit_is_left_out_and_a_task_without_fixes_shows_no_line(healthy):
    sandbox = broken(healthy, BAD_FLAG)
    assert "periodSeconds" not in why(sandbox, "node controlplane")
    output = why(sandbox, "node controlplane", with_fixes=False)
    assert ("unknown flag" in output, "as installed" in output) == (True, False)


def test_a_pending_pod_names_the_missing_scheduler(healthy):
    sandbox = broken(healthy, f"{BAD_FLAG}; sleep 40; kubectl run web --image=nginx")
    assert why(sandbox, "web").startswith("No scheduler is at work")


def test_a_card_changes_as_soon_as_the_kubelet_stops(healthy):
    sandbox = healthy.copy()
    drawer = Drawer(sandbox.cluster)
    assert failing(drawer) == []
    sandbox.run_script("ssh node02 sudo systemctl stop kubelet")
    assert failing(drawer) == ["kubelet"]


def test_a_refused_connection_gets_a_tip(healthy):
    sandbox = broken(healthy, FAULTS["moved"][0])
    outcome = with_tips(sandbox, sandbox.run(sandbox.cluster.now_ms, Line("kubectl get nodes"), "typed"))
    assert any(chunk.stream == "tip" and "API server is down" in chunk.text for chunk in outcome.chunks)


@pytest.mark.parametrize(("fault", "offered"), [("stopped", ("stopped",)), ("configuration", ())])
def test_recover_is_offered_only_where_it_would_help(healthy, fault, offered):
    assert details_of(broken(healthy, FAULTS[fault][0]).cluster, "any", "Node//node01").faults == offered
