"""What the API server's flags do. These follow Kubernetes' documentation, apart from auditing, which is recorded."""

import json

import pytest

MANIFEST = "/etc/kubernetes/manifests/kube-apiserver.yaml"
FILE = "/etc/kubernetes/pki/own"
POLICY = "apiVersion: audit.k8s.io/v1\nkind: Policy\nomitStages: [RequestReceived]\nrules:\n"
LOG_VOLUME = (
    r"s#^    volumeMounts:#&\n    - {name: log, mountPath: /log}#; "
    r"s#^  volumes:#&\n  - {name: log, hostPath: {path: /var/log/audit, type: DirectoryOrCreate}}#"
)
POD_SECURITY = """kind: AdmissionConfiguration
plugins:
- name: PodSecurity
  configuration:
    kind: PodSecurityConfiguration
    defaults: {enforce: restricted}
    exemptions: {namespaces: [kube-system]}"""


def restart(admin, *flags, text="", edit=""):
    added = "".join(rf"\n    - --{flag}" for flag in flags)
    admin.do(f"echo '{text}' | sudo tee {FILE}")
    admin.do(f"sudo sed -i 's#- --allow-privileged=true#&{added}#; {edit}' {MANIFEST}; sleep 30")


def test_the_first_matching_rule_decides_what_the_audit_log_holds(admin):
    rules = "- {level: None, verbs: [get]}\n- {level: Request, resources: [{resources: [secrets]}]}"
    restart(admin, f"audit-policy-file={FILE}", "audit-log-path=/log/a", text=POLICY + rules, edit=LOG_VOLUME)
    admin.do("kubectl create secret generic a; kubectl get secret a; kubectl get pods; kubectl get secrets --as ann")
    created, listed = map(json.loads, admin.out("sudo cat /var/log/audit/a").splitlines())
    assert (created["verb"], created["requestObject"]["kind"], "responseObject" in created) == (
        "create",
        "Secret",
        False,
    )
    assert (listed["impersonatedUser"]["username"], listed["responseStatus"]["code"]) == ("ann", 403)


@pytest.mark.parametrize(
    ("flag", "text", "said"),
    [
        ("audit-policy-file", POLICY, "loaded illegal policy with 0 rules"),
        ("audit-policy-file", POLICY + "- {level: All}", "rules[0].level: Unsupported value"),
        ("audit-policy-file", POLICY + "- {level: None, verbs: 3}", "cannot unmarshal"),
        ("token-auth-file", "secret,ann", "must have at least 3 columns"),
        ("admission-control-config-file", POD_SECURITY.replace("restricted", "strict"), "defaults.enforce"),
    ],
)
def test_a_bad_file_stops_the_server(admin, flag, text, said):
    restart(admin, f"{flag}={FILE}", text=text)
    assert said in admin.out("sudo sh -c 'cat /var/log/pods/*apiserver*/*/*.log'")


def test_a_token_file_names_users(admin):
    restart(admin, f"token-auth-file={FILE}", text='secret,ann,7,"dev,ops"')
    ask = "curl -sk -H 'Authorization: Bearer secret' https://localhost:6443/api/v1/pods"
    assert r"User \"ann\" cannot list" in admin.out(ask)
    admin.do("kubectl create clusterrolebinding ops --clusterrole view --group ops")
    assert "PodList" in admin.out(ask)


def test_pod_security_has_defaults_and_exemptions(admin):
    restart(admin, f"admission-control-config-file={FILE}", text=POD_SECURITY)
    assert 'violates PodSecurity "restricted:latest"' in admin.out("kubectl run a --image=nginx")
    assert admin.out("kubectl run a --image=nginx -n kube-system") == "pod/a created\n"


def test_a_namespace_gives_its_pods_a_node_selector(admin):
    restart(admin, "enable-admission-plugins=PodNodeSelector")
    admin.do("kubectl annotate namespace default scheduler.alpha.kubernetes.io/node-selector=disk=ssd")
    assert admin.out("kubectl run a --image=nginx -o jsonpath={.spec.nodeSelector}") == '{"disk":"ssd"}'


def test_kubelets_need_the_node_authorizer(admin):
    restart(admin, edit="s/=Node,RBAC/=RBAC/")
    assert admin.out("sleep 60; kubectl get nodes").count("NotReady") == 3
    assert 'User \\"system:node:controlplane\\" cannot get' in admin.out("journalctl -u kubelet -n 1")


def test_a_restarted_scheduler_takes_its_lease_anew(admin):
    ask = "kubectl -n kube-system get lease kube-scheduler -o jsonpath={.spec}"
    first = json.loads(admin.out(ask))
    admin.do("sudo mv /etc/kubernetes/manifests/kube-scheduler.yaml /tmp; sleep 10")
    assert admin.out(ask) == admin.out(f"sleep 10; {ask}")
    admin.do("sudo mv /tmp/kube-scheduler.yaml /etc/kubernetes/manifests; sleep 10")
    second = json.loads(admin.out(ask))
    assert (second["leaseTransitions"], second["holderIdentity"] == first["holderIdentity"]) == (1, False)


def test_services_follow_the_service_cidrs_and_not_the_flag(admin):
    restart(admin, edit="s#10.96.0.0/12#11.96.0.0/12#")
    create = "kubectl create service clusterip web --tcp=80 --clusterip=11.96.0.5"
    assert "failed to allocate IP 11.96.0.5" in admin.out(create)
    added = "{apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: b}, spec: {cidrs: [11.96.0.0/24]}}"
    admin.do(f"printf '%s\\n' --- '{added}' | kubectl apply -f -; kubectl create deployment web --image=nginx")
    assert "nginx" in admin.out(f"{create}; sleep 15; curl -s 11.96.0.5")
    assert "created" in admin.out("kubectl create service clusterip other --tcp=80")


def test_a_server_that_verifies_kubelets_cannot_fetch_logs(admin):
    restart(admin, "kubelet-certificate-authority=/etc/kubernetes/pki/ca.crt")
    assert "doesn't contain any IP SANs" in admin.out("kubectl -n kube-system logs etcd-controlplane")
