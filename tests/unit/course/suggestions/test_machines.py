import pytest

from playground.course.format.lesson import Lesson
from playground.course.grading.grader import grade
from playground.course.running.start import run_command, start_sandbox
from playground.course.suggestions.suggest import suggest_goals
from tests.support.learning import NOW_MS

MANIFESTS = "/etc/kubernetes/manifests"
CONFIG = "/var/lib/kubelet/config.yaml"
POD = f"kubectl run web --image=nginx --dry-run=client -o yaml | ssh node01 sudo tee {MANIFESTS}/web.yaml"
PKI = "/etc/kubernetes/pki/etcd"
# Set-up, solution, and the labels that are ticked.
CASES = {
    "a kubelet": (
        f"ssh node01 'sudo mv {CONFIG} /tmp; sudo systemctl disable kubelet; sudo systemctl restart kubelet'; sleep 60",
        ["ssh node01", f"sudo mv /tmp/config.yaml {CONFIG}", "sudo systemctl enable kubelet", "exit", "sleep 10"],
        ["The right services start when `node01` boots", "The node `node01` is ready"],
    ),
    "a scheduler": (
        f"sudo sed -i 's/- kube-scheduler/- kube-shed/' {MANIFESTS}/kube-scheduler.yaml; sleep 40",
        [f"sudo sed -i 's/kube-shed/kube-scheduler/' {MANIFESTS}/kube-scheduler.yaml"],
        ["`kube-scheduler` runs on `controlplane`"],
    ),
    "a static pod": (":", [POD], ["The pod `web-node01` is running"]),
    "no static pod": (POD, [f"ssh node01 sudo rm {MANIFESTS}/web.yaml"], ["The static pod `web-node01` is gone"]),
    "a join": (
        "node add spare --bare",
        ["ssh spare sudo sysctl -w net.ipv4.ip_forward=1",
         "ssh spare sudo $(sudo kubeadm token create --print-join-command)"],
        ["The node `spare` is ready"],
    ),
    "an upgrade": (
        ":",
        ["sudo apt-get install -y kubeadm=1.34.4-1.1", "sudo kubeadm upgrade apply -y v1.34.4", "sleep 30"],
        ["`controlplane` has the right versions"],
    ),
    "a parameter": (
        ":",
        ["echo vm.swappiness=1 | ssh node01 sudo tee /etc/sysctl.d/a.conf", "ssh node01 sudo sysctl --system"],
        ["The kernel of `node01` has the right settings",
         "The file `node01:/etc/sysctl.d/a.conf` has the right content"],
    ),
    "an answer": (":", ["ssh node01 'hostname > /opt/name'"], ["The file `node01:/opt/name` holds the right answer"]),
    "a snapshot": (
        ":",
        [f"sudo etcdctl --cacert {PKI}/ca.crt --cert {PKI}/server.crt --key {PKI}/server.key "
         "snapshot save /opt/etcd.db"],
        ["The file `/opt/etcd.db` holds the right answer"],
    ),
}  # fmt: skip


def played(setup, solution, seed):
    cluster = {"nodes": ["controlplane", "node01"], "setup": setup}
    lesson = Lesson(format=1, minutes=1, cluster=cluster, steps=[{"id": "a"}], slug="a", texts={})
    start = start_sandbox(lesson, seed=seed, now_ms=NOW_MS + seed * 10**9)
    solved = start.copy()
    for command in solution:
        run_command(solved, command, "solution")
    solved.advance_to(solved.cluster.now_ms + 10_000)
    return start, solved


@pytest.mark.parametrize(("setup", "solution", "labels"), CASES.values(), ids=CASES)
def test_goals_are_about_outcomes_and_hold_in_another_cluster(setup, solution, labels):
    ticked = [it for it in suggest_goals(*played(setup, solution, 1), solution) if it.is_ticked]
    assert [it.label.worded() for it in ticked] == labels
    start, solved = played(setup, solution, 2)
    assert [(grade(it.goal, start).met, grade(it.goal, solved).met) for it in ticked] == [(False, True)] * len(labels)
