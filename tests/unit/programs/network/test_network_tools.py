"""curl, wget, nslookup, nc and port-forward, against what the Kubernetes documentation states."""

import pytest

from playground.course.running.start import start_sandbox
from playground.programs.absent import NO_NETWORK
from playground.programs.jobs import Watch
from playground.sandbox.inputs import Interrupt, Line
from playground.sandbox.machines.network import NO_CLUSTER_DNS

WELCOME = "Welcome to nginx!"
TIERS = """kubectl run web --image=nginx --port=80 --expose
kubectl run front --image=busybox -- sleep 86400
kubectl wait --for=condition=Ready pod --all"""
POLICY = """kubectl apply -f - <<END
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rule}
spec: %s
END"""
FETCH = "kubectl exec front -- wget -qO- -T 2 web"


def tips(outcome):
    return [chunk.text for chunk in outcome.chunks if chunk.stream == "tip"]


@pytest.fixture
def learner(new_learner):
    learner = new_learner(runs_containers=True)
    learner.do(TIERS)
    return learner


def test_a_broken_selector_refuses_connections_until_it_is_mended(learner):
    assert WELCOME in learner.out(FETCH)
    assert "Connection refused\ncommand terminated with exit code 1" in learner.out(
        "kubectl set selector svc web run=wbe", FETCH
    )
    assert WELCOME in learner.out("kubectl set selector svc web run=web", FETCH)
    assert learner.out("kubectl logs web").count('"GET / HTTP/1.1" 200') == 2


def test_only_a_ready_pod_gets_a_services_traffic(learner):
    probe = '{"name":"web","readinessProbe":{"exec":{"command":["cat","/tmp/ok"]}}}'
    overrides = f"""--override-type=strategic --overrides='{{"spec":{{"containers":[{probe}]}}}}'"""
    assert "refused" in learner.out(
        f"kubectl delete pod web; kubectl run web --image=nginx {overrides}; sleep 20", FETCH
    )
    assert WELCOME in learner.out("kubectl exec web -- touch /tmp/ok; sleep 15", FETCH)


def test_a_network_policy_drops_packets_until_the_client_has_the_label(learner):
    learner.do(POLICY % "{podSelector: {}, ingress: [{from: [{podSelector: {matchLabels: {access: ok}}}]}]}")
    before_ms = learner.now_ms
    assert learner.out(FETCH).startswith("wget: download timed out\n")
    assert learner.now_ms == before_ms + 2000
    assert "Connection timed out" in learner.out("kubectl run t --rm -it --image=busybox --restart=Never -- wget web")
    assert WELCOME in learner.out("kubectl label pod front access=ok", FETCH)


def test_denying_all_egress_breaks_names_too(learner):
    learner.do(POLICY % "{podSelector: {}, policyTypes: [Egress]}")
    assert learner.out(FETCH).startswith("wget: bad address 'web'\n")
    assert "no servers could be reached" in learner.out("kubectl exec front -- nslookup web")


@pytest.mark.parametrize(
    ("command", "words", "status"),
    [
        ("front -- wget --spider --timeout=1 web.default", "remote file exists", 0),
        ("front -- wget -q web/nope", "wget: server returned error: HTTP/1.1 404 Not Found", 1),
        ("front -- wget -qO- nope:8080", "wget: bad address 'nope:8080'", 1),
        ("front -- sh -c 'wget -q web; cat index.html; wget web'", "can't open 'index.html': File exists", 1),
        ("front -- nslookup web", "Name:\tweb.default.svc.cluster.local\nAddress: 10.", 1),
        ("front -- nslookup nope", "** server can't find nope.default.svc.cluster.local: NXDOMAIN", 1),
        ("front -- nc -zv -w 1 web 80", ":80) open", 0),
        ("front -- nc -zv localhost 80", "Connection refused", 1),
        ("web -- curl -sI localhost", "HTTP/1.1 200 OK\r\n", 0),
        ("web -- curl -s -o /dev/null -w '%{http_code}' -H 'Host: x' web/nope", "404", 0),
        ("web -- curl -f web/nope", "curl: (22) The requested URL returned error: 404", 22),
        ("web -- curl nope", "curl: (6) Could not resolve host: nope", 6),
        ("web -- curl localhost:81", "curl: (7) Failed to connect to localhost port 81", 7),
        ("web -- curl --connect-timeout 2 web.default:81", "(28) Connection timed out after 2001 milliseconds", 28),
        ("web -- curl web:port", "curl: (3) URL using bad", 3),
        ("web -- curl -m soon web", "expected a proper numerical parameter", 2),
    ],
)
def test_a_tool_answers_in_its_own_words(learner, command, words, status):
    outcome = learner.do(f"kubectl exec {command}")
    assert words in outcome.stdout + outcome.stderr
    assert outcome.status == status


def test_a_container_can_wait_for_a_service(learner):
    loop = "until nslookup db >/dev/null 2>&1; do sleep 2; done; echo found"
    learner.do(f"kubectl run waiter --image=busybox:1.28 --restart=Never -- sh -c '{loop}'; sleep 60")
    assert learner.out("kubectl logs waiter") == ""
    assert learner.out("kubectl create service clusterip db --tcp=5432; sleep 5", "kubectl logs waiter") == "found\n"


def test_an_exec_probe_follows_the_service_that_it_calls(learner):
    probe = '{"exec": {"command": ["wget", "-qO-", "web"]}, "periodSeconds": 2}'
    overrides = f'{{"spec": {{"containers": [{{"name": "back", "readinessProbe": {probe}}}]}}}}'
    learner.do(f"kubectl run back --image=busybox --override-type=strategic --overrides='{overrides}' -- sleep 1d")
    assert " 1/1 " in learner.out("sleep 5; kubectl get pod back")
    assert " 0/1 " in learner.out("kubectl delete pod web; sleep 10; kubectl get pod back")
    assert " 1/1 " in learner.out("kubectl run web --image=nginx; sleep 10; kubectl get pod back")


def test_minikube_gives_the_address_of_a_node_port(learner):
    assert "has no node port" in learner.out("minikube service web --url")
    learner.do("kubectl create service nodeport open --tcp=80 --node-port=30080; kubectl label pod web app=open")
    assert learner.out("minikube service open --url") == learner.out("echo http://$(minikube ip):30080")
    assert WELCOME in learner.out("curl -s $(minikube service open --url)")


def test_a_container_can_listen_with_nc(learner):
    learner.do("kubectl run db --image=busybox --port=90 --expose -- nc -lk -p 90; sleep 10")
    assert learner.do("kubectl exec front -- nc -z db 90").status == 0


def test_the_terminal_reaches_a_node_port_on_every_node(learner):
    learner.do("kubectl create service nodeport out --tcp=80 --node-port=30080; kubectl label pod web app=out")
    address = learner.out("kubectl get node node02 -o jsonpath='{.status.addresses[0].address}'")
    assert WELCOME in learner.out("curl -s node01:30080")
    assert WELCOME in learner.out(f"wget -qO- http://{address}:30080/")
    assert learner.do("curl node01:30081").status == 7


@pytest.mark.parametrize(
    ("command", "status", "tip"),
    [
        ("curl web", 6, NO_CLUSTER_DNS),
        ("wget https://example.com", 4, NO_NETWORK),
    ],
)
def test_the_terminal_is_told_why_it_reaches_nothing_else(learner, command, status, tip):
    outcome = learner.do(command)
    assert (outcome.status, tips(outcome)) == (status, [tip])


def test_a_port_forward_in_the_foreground_holds_the_terminal(learner):
    learner.do("kubectl port-forward web 8080:80")
    assert isinstance(learner.sandbox.terminal().foreground, Watch)
    assert learner.out(Interrupt()) == "Forwarding from 127.0.0.1:8080 -> 80\nForwarding from [::1]:8080 -> 80\n"
    assert learner.do("curl localhost:8080").status == 7


def test_a_port_forward_in_the_background_lasts_until_it_is_killed(learner):
    assert WELCOME in learner.out("kubectl port-forward svc/web 8080:80 &", "curl localhost:8080")
    assert learner.out("jobs") == "[1]+  Running                 kubectl port-forward svc/web 8080:80 &\n"
    assert "address already in use" in learner.out("kubectl port-forward web 8080:80")
    assert learner.do("kill %1; curl localhost:8080").status == 7
    assert learner.out("kill %1") == "bash: kill: %1: no such job\n"
    assert WELCOME in learner.out("kubectl port-forward web 81:80 >/dev/null & curl localhost:81; kill $!")
    assert learner.out("jobs") == ""


def test_a_port_forward_ends_once_its_pod_has_gone(learner):
    learner.out("kubectl port-forward web 8080:80 &", "kubectl delete pod web; kubectl run web --image=nginx; sleep 9")
    assert "error: lost connection to pod\ncurl: (52) Empty reply from server\n" in learner.out("curl localhost:8080")
    assert learner.out("jobs") == ""


@pytest.mark.parametrize(
    ("image", "command", "words"),
    [
        ("busybox:1.28", "nslookup web.default", "Name:      web.default\nAddress 1: 10."),
        ("busybox:1.28", "nslookup nope", "nslookup: can't resolve 'nope'"),
        ("nicolaka/netshoot", "nslookup web", "#53\n\nName:\tweb.default.svc.cluster.local\n"),
        ("nicolaka/netshoot", "dig web", "status: NXDOMAIN"),
        ("nicolaka/netshoot", "dig +search +noall +answer web", "web.default.svc.cluster.local. 30 IN\tA\t10."),
        ("nicolaka/netshoot", "dig +short -x 10.96.0.1", "kubernetes.default.svc.cluster.local.\n"),
        ("nicolaka/netshoot", "host web", "web.default.svc.cluster.local has address 10."),
        ("nicolaka/netshoot", "nc -zv web 80", "80 port [tcp/http] succeeded!"),
        ("nginx", "getent hosts web", " web.default.svc.cluster.local\n"),
        ("busybox", "timeout 3 ping localhost", "seq=2 ttl=64"),
    ],
)
def test_an_image_has_its_own_build_of_a_tool(learner, image, command, words):
    learner.do(f"kubectl run tool --image={image} --command -- sleep 1d; sleep 3")
    assert words in learner.out(f"kubectl exec tool -- {command}")


def test_kubectl_in_a_job_acts_as_its_service_account_and_can_wait(new_learner):
    learner = new_learner()
    learner.sandbox = start_sandbox(None, seed=0, now_ms=learner.now_ms)
    learner.do("kubectl run web --image=nginx; kubectl run ask --image=bitnami/kubectl --restart=Never -- get pods")
    assert 'User "system:serviceaccount:default:default" cannot list' in learner.out("sleep 5; kubectl logs ask")
    learner.do("kubectl create rolebinding edit --clusterrole=edit --serviceaccount=default:default")
    learner.do("kubectl create job tidy --image=bitnami/kubectl -- sh -c 'kubectl delete pod web; kubectl get pod web'")
    assert learner.out("sleep 9; kubectl logs job/tidy").endswith('(NotFound): pods "web" not found\n')


def test_a_write_through_the_proxy_can_be_undone(learner):
    before = learner.sandbox.learner_revision
    line = Line("kubectl proxy & curl -s -X DELETE localhost:8001/api/v1/namespaces/default/services/web")
    assert '"kind": "Service"' in learner.sandbox.run(learner.now_ms, line, "typed").stdout
    assert learner.sandbox.learner_revision > before
