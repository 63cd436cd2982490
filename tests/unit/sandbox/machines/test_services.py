"""The reference has no systemd or crictl, so these follow the steps of Kubernetes' documentation."""

import pytest

CONFIG = "/var/lib/kubelet/config.yaml"
DROP_IN = "/usr/lib/systemd/system/kubelet.service.d/10-kubeadm.conf"
READY = """kubectl get node node01 -o jsonpath='{.status.conditions[?(@.type=="Ready")].status}'"""
FAULTS = {
    "a path": (CONFIG, "pki/ca.crt", "pki/cb.crt", "unable to load client CA file /etc/kubernetes/pki/cb.crt"),
    "YAML": (CONFIG, "^cgroupDriver", " cgroupDriver", "failed to decode: yaml: line 14"),
    "a flag": ("/etc/default/kubelet", "=", "=--nope", "unknown flag: --nope"),
    "the program": (DROP_IN, "/usr/bin/kubelet", "/usr/local/bin/kubelet", "status=203/EXEC"),
    "a certificate": ("/etc/kubernetes/kubelet.conf", "current.pem", "old.pem", "unable to read client-cert"),
    "the API's port": ("/etc/kubernetes/kubelet.conf", ":6443", ":6553", "6553: connect: connection refused"),
}


@pytest.mark.parametrize(("path", "old", "new", "said"), FAULTS.values(), ids=FAULTS)
def test_troubleshooting_kubeadm_the_journal_says_why_a_node_is_not_ready(admin, path, old, new, said):
    restart = "systemctl daemon-reload; systemctl restart kubelet"
    admin.do(f"ssh root@node01 \"cp {path} good; sed -i 's#{old}#{new}#' {path}; {restart}\"")
    assert admin.out(f"sleep 55; {READY}") == "Unknown"
    assert said in admin.out("ssh node01 journalctl -xeu kubelet")
    assert admin.out(f"ssh root@node01 'cp good {path}; {restart}'; {READY}") == "True"


def test_configuring_each_kubelet_a_drop_in_counts_only_after_daemon_reload(admin):
    folder, pods = (
        "/etc/systemd/system/kubelet.service.d",
        "kubectl get node node01 -o jsonpath={.status.capacity.pods}",
    )
    text = "[Service]\\nEnvironment=KUBELET_CONFIG_ARGS=--config=/root/config.yaml\\n"
    admin.do(f"ssh root@node01\nmkdir {folder}; printf '{text}' > {folder}/20-own.conf")
    admin.do(f"cp {CONFIG} .; echo 'maxPods: 30' >> config.yaml")
    assert "Run 'systemctl daemon-reload'" in admin.out("systemctl restart kubelet")
    assert admin.out("exit", pods) == "110"
    assert admin.out(f"ssh root@node01 'systemctl daemon-reload; systemctl restart kubelet'; {pods}") == "30"


def test_installing_kubeadm_swap_stops_the_kubelet_which_comes_back_by_itself(admin):
    admin.do("ssh root@node01\nswapon /swap.img; systemctl restart kubelet")
    assert "running with swap on is not supported" in admin.out("systemctl status kubelet")
    assert admin.sandbox.next_due_ms() > admin.now_ms + 10_000
    assert (
        admin.out("swapoff -a; systemctl is-active kubelet; sleep 10; systemctl is-active kubelet")
        == "activating\nactive\n"
    )


def test_container_runtimes_the_bridges_parameters_need_their_module(admin):
    name = "net.bridge.bridge-nf-call-iptables"
    assert "cannot stat" in admin.out(f"sysctl {name}")
    admin.do(f"echo '{name} = 0' | sudo tee /etc/sysctl.d/own.conf; sudo modprobe br_netfilter; sudo sysctl --system")
    assert admin.out(f"sysctl -n {name}") == "0\n"


def test_container_runtimes_forwarding_and_containerds_default_configuration(admin):
    admin.do("ssh root@node01\necho 'net.ipv4.ip_forward = 1' | tee /etc/sysctl.d/k8s.conf; sysctl --system")
    assert admin.out("sysctl net.ipv4.ip_forward") == "net.ipv4.ip_forward = 1\n"
    said = admin.out("containerd config default > /etc/containerd/config.toml; systemctl restart containerd")
    assert "not simulated here" in said
    assert admin.out("systemctl is-active containerd") == "active\n"


def test_debugging_nodes_with_crictl_works_without_the_api(admin):
    admin.do("sudo -i\nsed -i s/--secure-port/--port/ /etc/kubernetes/manifests/kube-apiserver.yaml; sleep 8")
    assert admin.out("crictl ps -q --name apiserver") == ""
    assert admin.out("crictl logs $(crictl ps -alq --name apiserver)") == "Error: unknown flag: --port\n"
    assert "kube-apiserver-controlplane" in admin.out("crictl pods --namespace kube-system")
    assert "connect: no such file or directory" in admin.out("systemctl stop containerd; crictl ps")


def test_upgrading_kubeadm_clusters_killall_restarts_the_api_server(admin):
    assert "Operation not permitted" in admin.out("killall -s SIGTERM kube-apiserver")
    assert admin.out("sudo killall -9 absent") == "absent: no process found\n"
    admin.do("sudo killall -s SIGTERM kube-apiserver; sleep 20")
    assert admin.out("sudo crictl ps --name apiserver | tail -1 | grep -o 'kube-apiserver  *1 '").split()[1] == "1"


def test_crictl_lists_its_commands(admin):
    assert "COMMANDS:" in admin.out("crictl help")
    assert "not simulated here" in admin.out("sudo crictl ps help")


def test_static_pods_the_kubelet_restarts_a_container_that_crictl_stops(admin):
    admin.do("sudo crictl stop $(sudo crictl ps -q --name scheduler); sleep 30")
    assert admin.out("kubectl -n kube-system get pod kube-scheduler-controlplane --no-headers").split()[1:4] == [
        "1/1",
        "Running",
        "1",
    ]


def test_changes_need_root_and_the_node_command_acts_through_units(admin):
    assert "Interactive authentication required" in admin.out("systemctl stop kubelet")
    assert admin.out("node stop node01 >/dev/null; ssh node01 systemctl is-active kubelet") == "inactive\n"
    admin.do("ssh node01 sudo systemctl start kubelet; node pressure node01 memory")
    assert admin.sandbox.cluster.kubelet.faults_of("node01") == ["memory"]
    admin.do("ssh node01 sudo pkill stress")
    assert admin.sandbox.cluster.kubelet.has_faults()  # The condition outlasts its cause by five minutes.
    admin.let_pass(301_000)
    assert not admin.sandbox.cluster.kubelet.has_faults()


def test_settings_that_would_have_no_effect_are_refused(admin):
    soft = "--eviction-soft=memory.available<1Gi"
    admin.do("ssh root@node01")
    for flags, said in {
        "--manifest-url=http://web/pod.yaml": "static pods from a URL are not simulated here",
        soft: "grace period must be specified for the soft eviction threshold memory.available",
        f"{soft} --eviction-soft-grace-period=memory.available=1m": "evictionSoft is not simulated here",
        "--eviction-hard=nodefs.inodesFree<99%": "nodefs.inodesFree of more than 50% or 20000 is not simulated here",
        "--eviction-hard=nodefs.inodesFree<5% --eviction-pressure-transition-period=30s": "Started kubelet",
    }.items():
        admin.do(f"echo 'KUBELET_EXTRA_ARGS={flags}' > /etc/default/kubelet; systemctl restart kubelet")
        assert said in admin.out("journalctl -u kubelet | tail")
    manifest = "/etc/kubernetes/manifests/kube-controller-manager.yaml"
    admin.out("exit", f"sudo sed -i s/--leader-elect=true/--horizontal-pod-autoscaler-tolerance=0/ {manifest}; sleep 8")
    assert "not simulated here" in admin.out("sudo crictl logs $(sudo crictl ps -alq --name controller-manager)")
