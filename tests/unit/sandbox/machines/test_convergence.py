import random

import pytest

from playground.sandbox.sandbox import Sandbox

MANIFESTS = "/etc/kubernetes/manifests"
COMPONENTS = ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler")
NODES = ("controlplane", "node01", "node02")


def step(pick):
    manifest, on_node = f"{MANIFESTS}/{pick(COMPONENTS)}.yaml", f"ssh root@{pick(NODES)}"
    edit = pick(["s/--/--x/", "s/image: .*/&x/", "s/2379/2399/", "s/^spec/ spec/", "s/6443/6444/", "s/.crt$/.no/"])
    return pick(
        [
            f"sudo sed -i '{edit}' {manifest}",
            f"sudo rm -f {manifest}",
            f"sudo cp /tmp/good/{manifest.rpartition('/')[2]} {MANIFESTS}",
            f"{on_node} systemctl {pick(['stop', 'restart'])} {pick(['kubelet', 'containerd'])}",
            f"{on_node} 'echo KUBELET_EXTRA_ARGS=--x > /etc/default/kubelet; systemctl restart kubelet'",
            f"{on_node} 'crictl stop $(crictl ps -ql)'",
            f"kubectl -n kube-system delete pod {pick(COMPONENTS)}-controlplane --wait=false",
            f"kubectl scale deployment web --replicas={pick([1, 5])}",
        ]
    )


@pytest.mark.parametrize("seed", range(2))
def test_the_cluster_comes_to_rest_once_its_machines_are_mended(admin, seed):
    """Saving and loading, and the size of time's steps, change nothing on the way."""
    pick = random.Random(seed).choice
    admin.do(f"kubectl create deployment web --image=nginx; sudo cp -r {MANIFESTS} /tmp/good")
    for _ in range(8):
        admin.do(step(pick))
        steady, first, second = admin.sandbox.copy(), pick([0, 700, 4000]), pick([1500, 30_000])
        steady.advance_to(admin.now_ms + first + second)
        admin.let_pass(first)
        jumpy = Sandbox.load(admin.sandbox.dump(), admin.limits)
        jumpy.advance_to(admin.now_ms + second)
        assert jumpy.cluster.dump() == steady.cluster.dump()
        admin.let_pass(second)
    admin.do(f"sudo cp /tmp/good/* {MANIFESTS}")
    for node in NODES:
        admin.do(f"ssh root@{node} ': > /etc/default/kubelet; systemctl start containerd kubelet'")
    admin.do("sleep 700; kubectl scale deployment web --replicas=3; sleep 700")
    assert admin.out("kubectl get deployment web --no-headers").split()[1] == "3/3"
    assert set(admin.out("kubectl get pods -A --no-headers | awk '{print $3 $4}'").split()) == {"1/1Running"}
    assert not admin.sandbox.cluster.control_plane.memory
    assert admin.sandbox.next_due_ms() is None
