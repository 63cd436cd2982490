"""What the reference cluster cannot show, for lack of systemd and of a second release."""

import re

from playground.sandbox.inputs import Interrupt

VERSIONS = "kubectl get nodes --no-headers -o custom-columns=N:.metadata.name,V:.status.nodeInfo.kubeletVersion"
READY = "kubectl wait --for=condition=Ready nodes --all --timeout=120s"
FORWARD = "sudo sysctl -w net.ipv4.ip_forward=1"
JOIN = "$(sudo kubeadm token create --print-join-command)"


def install(*packages):
    names, pinned = " ".join(packages), " ".join(f"{name}='1.34.4-*'" for name in packages)
    return (
        f"sudo apt-mark unhold {names} && sudo apt-get update && sudo apt-get install -y {pinned} && sudo "
        f"apt-mark hold {names}"
    )


def test_the_documented_upgrade(admin):
    assert "kubeadm | 1.34.4-1.1 |" in admin.out("sudo apt update; sudo apt-cache madison kubeadm")
    assert "Upgrade kubeadm first" in admin.out("sudo kubeadm upgrade apply v1.34.4")
    assert admin.out(install("kubeadm"), "kubeadm version -o short") == "v1.34.4\n"
    assert "\tkubeadm upgrade apply v1.34.4\n" in admin.out("sudo kubeadm upgrade plan")
    admin.do("sudo kubeadm upgrade apply v1.34.4")
    assert admin.sandbox.terminals[""].prompt == "[upgrade] Are you sure you want to proceed? [y/N]: "
    assert 'SUCCESS! A control plane node of your cluster was upgraded to "v1.34.4"' in admin.out("y")
    assert admin.out("kubectl version | grep -v Kustomize") == "Client Version: v1.34.3\nServer Version: v1.34.4\n"
    admin.do(f"kubectl drain controlplane --ignore-daemonsets; {install('kubelet', 'kubectl')}")
    assert admin.out(VERSIONS).split() == ["controlplane", "v1.34.3", "node01", "v1.34.3"]
    admin.do("sudo systemctl daemon-reload; sudo systemctl restart kubelet; kubectl uncordon controlplane")
    assert admin.out(VERSIONS).split() == ["controlplane", "v1.34.4", "node01", "v1.34.3"]

    assert "successfully upgraded" in admin.out("ssh node01", install("kubeadm"), "sudo kubeadm upgrade node")
    admin.out(install("kubelet", "kubectl"), "sudo systemctl daemon-reload; sudo systemctl restart kubelet", "exit")
    assert admin.out(VERSIONS).split() == ["controlplane", "v1.34.4", "node01", "v1.34.4"]
    images = admin.out("sleep 30; kubectl -n kube-system get pods -o jsonpath='{..image}'")
    assert set(re.findall(r"kube-[a-z-]+:(\S+)", images)) == {"v1.34.4"}


def test_a_held_package_stays(admin):
    refusal = admin.out("sudo apt-mark hold kubelet", "sudo apt-get install -y kubelet=1.34.4-1.1")
    assert refusal.endswith("E: Held packages were changed and -y was used without --allow-change-held-packages.\n")
    assert admin.out("kubelet --version") == "Kubernetes v1.34.3\n"
    assert "Version '1.34.4' for 'kubeadm' was not found" in admin.out("sudo apt install kubeadm=1.34.4")
    assert "are you root?" in admin.out("apt install kubeadm")


def test_a_bare_machine_joins_and_is_reset(admin):
    admin.do("node add spare --bare")
    assert "ip_forward contents are not set to 1" in admin.out(f"ssh spare sudo {JOIN}")
    admin.do(f"ssh spare {FORWARD}")
    assert "user is not running as root" in admin.out(f"ssh spare {JOIN}")
    unknown = "join controlplane:6443 --token aaaaaa.0123456789abcdef --discovery-token-unsafe-skip-ca-verification"
    assert 'JWS signature in the cluster-info ConfigMap for token ID "aaaaaa"' in admin.out(
        f"ssh spare sudo kubeadm {unknown}"
    )
    assert "are pinned" in admin.out(f"ssh spare sudo $(echo {JOIN} | sed 's/sha256:..../sha256:0000/')")
    assert "This node has joined the cluster" in admin.out(f"ssh spare sudo {JOIN}")
    assert "node/spare condition met" in admin.out(READY)
    assert "system:bootstrap:" in admin.out("kubectl get csr | grep Approved,Issued")
    assert "Port 10250 is in use" in admin.out(f"ssh spare sudo {JOIN}")

    admin.do("ssh spare sudo kubeadm reset")
    admin.do(Interrupt())
    assert admin.out("ssh spare systemctl is-active kubelet") == "active\n"
    admin.do("ssh spare sudo kubeadm reset -f")
    assert 'status "Ready" already exists' in admin.out(f"ssh spare sudo {JOIN}")
    assert "has joined" in admin.out(f"kubectl delete node spare; ssh spare sudo {JOIN}")
    assert "node/spare condition met" in admin.out(READY)


def test_a_new_cluster_with_two_control_planes(admin):
    admin.out("kubectl create namespace old; node add second --bare", f"ssh second {FORWARD}")
    assert "a second cluster is not simulated" in admin.out("ssh second sudo kubeadm init")
    admin.do("ssh node01 sudo kubeadm reset -f; sudo kubeadm reset -f")
    printed = admin.out(
        "sudo kubeadm init --control-plane-endpoint controlplane --upload-certs --pod-network-cidr 10.244.0.0/16"
    )
    assert "initialized successfully" in printed
    assert "certificate signed by unknown authority" in admin.out("kubectl get nodes")
    admin.do("sudo cp /etc/kubernetes/admin.conf ~/.kube/config; kubectl apply -f /usr/local/share/kindnet.yaml")
    assert "old" not in admin.out("kubectl get namespaces")
    as_control_plane, as_worker = re.findall(r"kubeadm join (?:.*\\\n)+.*", printed)
    assert "new control plane instance was created" in admin.out(f"ssh second sudo {as_control_plane}")
    assert "has joined" in admin.out(f"ssh node01 sudo {as_worker}")
    assert admin.out(READY).count("condition met") == 3
    assert admin.out("kubectl -n kube-system get pods -l tier=control-plane --no-headers | grep -c Running") == "8\n"
    assert "successfully rolled out" in admin.out(
        "kubectl create deployment web --image=nginx; kubectl rollout status deployment web"
    )
    assert (
        admin.out("kubectl get cm kube-root-ca.crt -o jsonpath='{.data.ca\\.crt}' | diff - /etc/kubernetes/pki/ca.crt")
        == ""
    )

    # Two members have no majority once one has stopped.
    admin.do("ssh second sudo mv /etc/kubernetes/manifests/etcd.yaml /tmp; sleep 30")
    assert "Timeout" in admin.out("kubectl get nodes")
    assert (
        admin.out(
            "ssh second sudo kubeadm reset -f",
            "ssh second sudo rm -r /var/lib/etcd; sleep 120",
            "kubectl get ns default -o name",
        )
        == "namespace/default\n"
    )


def test_expired_certificates_are_renewed(admin):
    admin.let_pass(366 * 86_400_000)
    assert "x509: certificate has expired or is not yet valid" in admin.out("kubectl get nodes")
    assert "<invalid>" in admin.out("sudo kubeadm certs check-expiration")
    admin.do("sudo kubeadm certs renew all; sudo cp /etc/kubernetes/admin.conf ~/.kube/config")
    assert "has expired" in admin.out("kubectl get nodes")
    admin.do("sudo mv /etc/kubernetes/manifests /tmp; sleep 40; sudo mv /tmp/manifests /etc/kubernetes; sleep 90")
    assert admin.out("kubectl get nodes --no-headers | grep -c ' Ready'") == "2\n"


def test_a_token_expires(admin):
    token = admin.out("sudo kubeadm token create --ttl 10m").strip()
    admin.do(f"kubectl config set-credentials new --token {token}")
    assert f"system:bootstrap:{token[:6]}" in admin.out("kubectl --user new auth whoami")
    assert "Unauthorized" in admin.out("sleep 601; kubectl --user new auth whoami")
    assert token not in admin.out("sudo kubeadm token list")
    admin.let_pass(86_400_000)
    assert admin.out("sudo kubeadm token list") == ""
    assert admin.sandbox.cluster.next_due_ms() is None


def test_a_kubeconfig_for_an_odd_name_and_period(admin):
    admin.do("sudo kubeadm kubeconfig user --client-name 'a: b' --validity-period=-900000h > odd.conf")
    assert admin.out("kubectl --kubeconfig odd.conf config current-context") == "a: b@kubernetes\n"
    assert "Unauthorized" in admin.out("kubectl --kubeconfig odd.conf get pods")
