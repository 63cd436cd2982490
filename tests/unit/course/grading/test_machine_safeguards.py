"""Tasks about machines: any repair passes, and breaking something else does not."""

import pytest

from playground.course.checking.omissions import unchecked
from playground.course.format.lesson import Lesson
from playground.course.grading.safeguards import BROKEN
from tests.support.learning import Learner, lesson_of

MANIFESTS = "/etc/kubernetes/manifests"
CONFIG = "/var/lib/kubelet/config.yaml"
STATIC_POD = f"kubectl run web --image=nginx --dry-run=client -o yaml | ssh node02 sudo tee {MANIFESTS}/web.yaml"
MEND = f"ssh node01 sudo mv /tmp/config.yaml {CONFIG}"
LESSON = lesson_of(
    [STATIC_POD, f"ssh node01 'sudo mv {CONFIG} /tmp; sudo systemctl restart kubelet'", "sleep 60"],
    {
        "goals": [{"id": "runs", "machine": {"name": "node01", "running": "kubelet"}}],
        "solution": [
            "ssh node01",
            "sudo -i",
            f"cp /tmp/config.yaml {CONFIG}",
            "modprobe nfs",
            "exit",
            "exit",
            "sleep 10",
        ],
    },
)
BREACHES = {
    f"sudo mv {MANIFESTS}/kube-apiserver.yaml /tmp": "`kube-apiserver` is no longer working.",
    f"sudo mv {MANIFESTS}/kube-scheduler.yaml /tmp": "`kube-scheduler` is no longer working.",
    f"sudo mv {MANIFESTS}/kube-controller-manager.yaml /tmp": "`kube-controller-manager` is no longer working.",
    f"sudo sed -i 's/--controllers=.*/&,-deployment/' {MANIFESTS}/kube-controller-manager.yaml":
        "The settings of `kube-controller-manager` have been changed.",
    f"sudo sed -i 's/--enable-adm.*/--disable-admission-plugins=ResourceQuota/' {MANIFESTS}/kube-apiserver.yaml":
        "The settings of `kube-apiserver` have been changed.",
    f"ssh node02 sudo rm {MANIFESTS}/web.yaml": "`pod/web-node02` has been deleted.",
    "ssh node02 sudo systemctl stop containerd": "The health of `node/node02` has been changed.",
    "ssh node02 sudo systemctl disable kubelet": "`kubelet` no longer starts when `node/node02` boots.",
}  # fmt: skip


@pytest.fixture(scope="module")
def start():
    return Learner(LESSON)


@pytest.mark.parametrize("repair", [MEND, f"sudo cat {CONFIG} | ssh node01 sudo tee {CONFIG}"])
def test_any_repair_passes(start, repair):
    assert not start.is_done
    assert start.copy().types(repair).is_done


@pytest.mark.parametrize(("command", "message"), BREACHES.items())
def test_breaking_another_part_is_refused(start, command, message):
    learner = start.copy().types(command).types(MEND)
    verdict = learner.progress.verdicts[BROKEN]
    assert verdict.found % verdict.values == message


def test_a_part_that_is_broken_and_mended_again_is_no_breach(start):
    away, back = f"sudo mv {MANIFESTS}/kube-scheduler.yaml /tmp", f"sudo mv /tmp/kube-scheduler.yaml {MANIFESTS}"
    assert start.copy().types(away).types(back, MEND).is_done


def test_a_node_must_be_joined_and_not_added():
    join = "ssh spare sudo $(sudo kubeadm token create --print-join-command)"
    task = {"id": "a", "goals": [{"id": "a", "kind": "Node", "count": 2}], "solution": join}
    cluster = {"nodes": ["controlplane"], "spare": "spare", "setup": "ssh spare sudo sysctl -w net.ipv4.ip_forward=1"}
    learner = Learner(Lesson(format=1, minutes=1, cluster=cluster, steps=[task], slug="a", texts={}))
    assert learner.copy().types("node add other").progress.verdicts[BROKEN].values == {"object": "other"}
    assert learner.types(join).is_done


def test_the_checker_follows_a_solution_into_its_logins():
    notes = [flaw.message for number in (2, 3) for flaw in unchecked(LESSON, 0, number)]
    assert notes == ["The goals are met even without `modprobe nfs`. Add a goal that needs it, or take it out."]
