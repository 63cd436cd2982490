"""Goals about files, units and versions on any machine, and the machines that a lesson can declare."""

import pytest
from pydantic import ValidationError

from playground.course.format.lesson import Lesson
from playground.course.format.spec import ClusterSpec, Goal
from playground.course.grading.grader import grade
from playground.course.running.start import SetupError, start_sandbox
from playground.sandbox.sandbox import Sandbox
from tests.support.learning import NOW_MS

MANIFESTS = "/etc/kubernetes/manifests"
INSTALL = "ssh node01 sudo apt-get install -y --allow-change-held-packages kubelet=1.34.4-1.1"
RESTART = "ssh node01 sudo systemctl restart kubelet"
BREAK = f"ssh node01 sudo rm /var/lib/kubelet/config.yaml; {RESTART}"
JOIN = "$(sudo kubeadm token create --print-join-command)"
CP = {"name": "controlplane"}
FACTS = [
    ("ssh node01 sudo systemctl stop kubelet", {"running": "kubelet"}, "`kubelet` is not running on `node01`"),
    (BREAK, {"running": "kubelet"}, "`kubelet` is not running on `node01`"),
    (BREAK, {"stopped": "kubelet"}, "`kubelet` has not been stopped on `node01`"),
    ("node stop node01", {"stopped": "kubelet", "running": "containerd", "enabled": "kubelet"}, ""),
    ("ssh node01 sudo systemctl disable kubelet", {"enabled": "kubelet"},
     "`kubelet` would not start when `node01` boots"),
    (":", {"disabled": "kubelet"}, "`kubelet` would start when `node01` boots"),
    (":", {"versions": {"kubelet": "1.34.4"}}, "`node01` has `kubelet` installed in version `v1.34.3`"),
    (INSTALL, {"versions": {"kubelet": "1.34.4"}}, "`node01` runs `kubelet` in version `v1.34.3`"),
    (f"{INSTALL}; {RESTART}", {"versions": {"kubelet": "v1.34.4", "kubeadm": "v1.34.3"}}, ""),
    (":", {"versions": {"kube-apiserver": "v1.34.3"}}, "`kube-apiserver` is not running on `node01`"),
    (":", CP | {"versions": {"kube-apiserver": "v1.34.4"}},
     "`controlplane` runs `kube-apiserver` in version `v1.34.3`"),
    (":", CP | {"running": ["etcd", "kube-apiserver", "kube-scheduler", "kube-controller-manager"]}, ""),
    (f"sudo rm {MANIFESTS}/kube-scheduler.yaml; sleep 40", CP | {"stopped": "kube-scheduler"}, ""),
    (
        f"sudo rm {MANIFESTS}/kube-apiserver.yaml; sleep 40",
        CP | {"running": "kube-scheduler"},
        "`kube-scheduler` runs on `controlplane`, but cannot do its work",
    ),
    ("ssh node01 sudo apt-mark hold kubeadm", {"held": ["kubeadm", "kubelet"]},
     "the package `kubelet` is not held on `node01`"),
    (":", {"name": "spare", "sysctls": {"net.ipv4.ip_forward": "1"}}, "`net.ipv4.ip_forward` is `0` on `spare`"),
    (":", {"modules": "br_netfilter"}, "the module `br_netfilter` is not loaded on `node01`"),
    ("ssh node01 sudo modprobe br_netfilter", {"modules": "br_netfilter", "swap": False}, ""),
    (":", {"swap": True}, "swap is off on `node01`"),
    (":", {"name": "nowhere"}, "there is no machine `nowhere`"),
]  # fmt: skip
FILES = [
    ("echo a > a.txt", {"path": "a.txt"}, "there is no file `node01:a.txt`"),
    ("ssh node01 'echo a > a.txt'", {"path": "~/a.txt", "equals": "a"}, ""),
    ("ssh node01 'echo b > /opt/a'", {"path": "/opt/a", "equals": "a"}, "the file `node01:/opt/a` holds `b`"),
    (":", {"path": "/var/lib/kubelet/config.yaml", "holds": "kind: KubeletConfiguration"}, ""),
    (":", {"path": "/etc/hosts", "absent": True}, "the file `node01:/etc/hosts` still exists"),
    ("ssh node01 sudo rm /etc/hosts", {"path": "/etc/hosts", "absent": True}, ""),
    (":", {"path": "a", "machine": "nowhere", "absent": True}, "there is no machine `nowhere`"),
]


def started(**cluster):
    spec = {"nodes": ["controlplane", "node01"]} | cluster
    lesson = Lesson(format=1, minutes=1, cluster=spec, steps=[{"id": "a"}], slug="a", texts={})
    return start_sandbox(lesson, seed=1, now_ms=NOW_MS)


def finding(sandbox, commands, **goal):
    sandbox = sandbox.copy()
    outcome = sandbox.run_script(commands)
    assert outcome.status == 0, outcome.stderr
    verdict = grade(Goal(id="a", **goal), sandbox)
    assert verdict.met == (not verdict.found)
    return verdict.found % verdict.values


@pytest.fixture(scope="module")
def start():
    return Sandbox.load(started(spare="spare").dump())


@pytest.mark.parametrize(("commands", "facts", "found"), FACTS)
def test_a_machine_is_checked(start, commands, facts, found):
    assert finding(start, commands, machine={"name": "node01"} | facts) == found


@pytest.mark.parametrize(("commands", "file", "found"), FILES)
def test_a_file_is_checked_on_its_machine(start, commands, file, found):
    assert finding(start, commands, file={"machine": "node01"} | file) == found


def test_a_spare_machine_is_no_node_until_it_joins(start):
    assert finding(start, ":", kind="Node", name="spare") == "Node `spare` does not exist"
    join = "ssh spare sudo sysctl -w net.ipv4.ip_forward=1; ssh spare sudo " + JOIN
    assert finding(start, join, kind="Node", name="spare", machine={"name": "spare", "running": "kubelet"}) == ""


def test_bare_machines_have_no_cluster_until_kubeadm_makes_one():
    bare = started(bare=True)
    assert bare.terminal().history == []
    assert bare.run_script("kubectl get nodes").status == 1
    assert finding(bare, "sleep 600", kind="Node") == "there are no Nodes"
    assert finding(bare, ":", kind="Pod", namespace="kube-system", count=0) == ""
    install = """sudo kubeadm init; sudo cat /etc/kubernetes/admin.conf > ~/.kube/config
        kubectl apply -f /usr/local/share/kindnet.yaml
        ssh node01 sudo $(sudo kubeadm token create --print-join-command)
        kubectl wait --for=condition=Ready nodes --all --timeout=2m"""
    assert finding(bare, install, kind="Node", count=2, machine=CP | {"running": "kube-scheduler"}) == ""


def test_a_set_up_may_log_in_but_must_log_out():
    setup = ["ssh node01", "sudo -i", "systemctl stop kubelet", "exit"]
    with pytest.raises(SetupError, match='Leave it with "exit"'):
        started(setup=setup)
    assert finding(started(setup=[*setup, "exit"]), ":", machine={"name": "node01", "stopped": "kubelet"}) == ""


@pytest.mark.parametrize(
    ("model", "fields", "problem"),
    [
        (ClusterSpec, {"spare": "node01"}, 'The machine "node01" stands 2 times'),
        (ClusterSpec, {"spare": [f"m{number}" for number in range(1000)]}, "machines. Remove some"),
        (Goal, {"id": "a", "machine": {"name": "a", "running": "docker"}}, "'kubelet'"),
        (Goal, {"id": "a", "machine": {"name": "a", "running": "etcd", "stopped": "etcd"}}, "exclude each other"),
        (Goal, {"id": "a", "machine": {"name": "a", "versions": {"kubelet": "1.34"}}}, "like v1.34.4"),
        (Goal, {"id": "a", "file": {"path": "a", "absent": True, "holds": "a"}}, "has no content"),
    ],
)
def test_what_cannot_be_is_refused(model, fields, problem):
    with pytest.raises(ValidationError, match=problem):
        model(**fields)
