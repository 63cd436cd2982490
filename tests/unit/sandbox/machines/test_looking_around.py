"""The usual ways in which exercises find out how a cluster is set up."""

import pytest

from playground.cluster.install.add_ons import KINDNET
from playground.machinery.manifests.dumping import to_yaml

IN_POD = "kubectl -n kube-system exec kube-apiserver-controlplane -- kube-apiserver"


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        (f"{IN_POD} -h | grep enable-admission-plugins", "(NamespaceLifecycle, LimitRanger,"),
        (f"{IN_POD} --version", "Kubernetes v1.34.3\n"),
        ("kubectl cluster-info", "/api/v1/namespaces/kube-system/services/kube-dns:dns/proxy\n"),
        ("kubectl cluster-info dump | grep -m 1 cluster-cidr", '"--cluster-cidr=10.244.0.0/16",'),
        ("tr '\\0' ' ' < /proc/$(pgrep kubelet)/cmdline", " --config=/var/lib/kubelet/config.yaml "),
        ("echo 0 | sudo tee /proc/sys/net/ipv4/ip_forward; sysctl net.ipv4.ip_forward", "ip_forward = 0\n"),
        ("sudo sysctl vm.swappiness=7 > /dev/null; cat /proc/sys/vm/swappiness", "7\n"),
        ("find /etc/kubernetes/pki -name ca.key -printf '%m %u:%G %f\\n'", "600 root:0 ca.key\n"),
    ],
)
def test_it_shows(admin, line, shown):
    assert shown in admin.out(line)


def test_find_knows_owners(admin):
    admin.do("sudo chown learner /etc/kubernetes/pki/sa.pub")
    assert admin.out("sudo find /etc/kubernetes ! -user root") == "/etc/kubernetes/pki/sa.pub\n"
    assert admin.out("sudo find /etc/kubernetes -user learner -group root") == "/etc/kubernetes/pki/sa.pub\n"


def test_describe_shows_the_events_of_a_static_pod(admin):
    admin.do("sudo sed -i 's/- kube-scheduler$/- kube-schedulr/' /etc/kubernetes/manifests/kube-scheduler.yaml")
    described = admin.out("sleep 20; kubectl -n kube-system describe pod kube-scheduler-controlplane")
    assert "Back-off restarting failed container" in described


def test_a_kubelet_lets_in_whom_its_configuration_says(admin):
    ask, config = "curl -sk https://node01:10250/pods", "/var/lib/kubelet/config.yaml"
    edit = f"""ssh root@node01 "sed -i '{{}}' {config}; systemctl restart kubelet"; {ask}"""
    assert admin.out(ask) == "Unauthorized"
    assert admin.out(edit.format("s/enabled: false/enabled: true/")).startswith("Forbidden (user=system:anonymous,")
    assert '"name":"kube-proxy-' in admin.out(edit.format("s/mode: Webhook/mode: AlwaysAllow/"))


def test_the_network_plugins_manifest_is_that_of_the_installed_one(admin):
    assert admin.out("cat /usr/local/share/kindnet.yaml") == to_yaml(KINDNET)


def test_a_node_reads_only_what_its_pods_use(admin):
    as_node = "ssh node01 sudo kubectl --kubeconfig /etc/kubernetes/kubelet.conf get -o name"
    admin.do("kubectl create secret generic used; kubectl create secret generic other")
    spec = '{"spec":{"nodeName":"node01","volumes":[{"name":"a","secret":{"secretName":"used"}}]}}'
    admin.do(f"kubectl run a --image=nginx --overrides='{spec}'")
    assert admin.out(f"{as_node} secret used") == "secret/used\n"
    assert "no relationship found between node 'node01'" in admin.out(f"{as_node} secret other")
    assert "with the same name as the requesting node" in admin.out(f"{as_node} lease node02 -n kube-node-lease")


def test_looking_after_an_edit_is_no_change_to_undo(admin):
    admin.do("echo a > notes")
    admin.do("sudo sed -i s/--etcd-servers/--etcd-server/ /etc/kubernetes/manifests/kube-apiserver.yaml")
    # Without `admin.do`, which loads the sandbox again and so resets the count.
    before = admin.sandbox.learner_revision
    assert admin.sandbox.run_script("cat notes").stdout == "a\n"
    assert admin.sandbox.learner_revision == before


def test_a_pod_has_a_folder_on_its_node_that_is_not_stored(admin):
    admin.do("""kubectl run a --image=nginx --overrides='{"spec":{"nodeName":"node01"}}'; sleep 10""")
    folder = "/var/lib/kubelet/pods/$(kubectl get pod a -o jsonpath={.metadata.uid})"
    assert admin.out(f"ssh node01 sudo ls {folder}/volumes") == "kubernetes.io~projected\n"
    assert not any("kubelet" in path for path in admin.sandbox.cluster.machines["node01"].disk.saved)
