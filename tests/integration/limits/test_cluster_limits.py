"""Too many objects, objects that are too large, and containers that never rest."""

import json

import pytest

from playground.limits import MIB

MOST = 2**31 - 1
LABELS = {"app": "a"}
SPINNING = "awk 'BEGIN { for (i = 0; i < 99999; i++) for (j = 0; j < 99999; j++) n++ }'"


def workload(api_version, kind, restart_policy="Always", **spec):
    pod = {"containers": [{"name": "a", "image": "nginx"}], "restartPolicy": restart_policy}
    spec |= {"template": {"metadata": {"labels": LABELS}, "spec": pod}}
    spec |= {} if kind == "Job" else {"selector": {"matchLabels": LABELS}}
    return json.dumps({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "spec": spec})


WORKLOADS = {
    "a Deployment": workload("apps/v1", "Deployment", replicas=MOST),
    "a ReplicaSet": workload("apps/v1", "ReplicaSet", replicas=MOST),
    "a StatefulSet in order": workload("apps/v1", "StatefulSet", replicas=MOST),
    "a StatefulSet in parallel": workload("apps/v1", "StatefulSet", replicas=MOST, podManagementPolicy="Parallel"),
    "a Job": workload("batch/v1", "Job", "Never", parallelism=MOST, completions=MOST),
    "an indexed Job": workload("batch/v1", "Job", "Never", parallelism=99, completions=MOST, completionMode="Indexed"),
}
CONTAINERS = {
    "a loop that spins": "while true; do :; done",
    "a loop that logs": "while true; do echo hello; done",
    "a loop that logs much, and sleeps": "while true; do seq 100000; sleep 1; done",
    "a loop that fills the disk": "while true; do seq 100000 >> /a; sleep 1; done",
    "a long list of slow commands": "for i in $(seq 3000); do seq 100000 | sort > /dev/null; done",
    "a string that doubles": "x=a; while true; do x=$x$x; done",
    "jobs that start jobs": "f() { f | f & }; f",
    "a program that spins": SPINNING,
    "a script that is slow to parse": "cat <<a " * 9900,
}


def count(learner, what):
    return int(learner.out(f"kubectl get {what} -A -o name | wc -l"))


def test_a_million_replicas_make_pods_up_to_the_limit_and_report_the_rest_as_a_quota_would(learner):
    learner.do("kubectl create deployment a --image=nginx --replicas=1000000", seconds=7)
    assert count(learner, "pods") == 1000
    failure = learner.out("kubectl get rs -o jsonpath='{..conditions[0].message}'")
    assert "exceeded quota: playground-limits, requested: pods=1, used: pods=1000, limited: pods=1000" in failure


@pytest.mark.parametrize("manifest", WORKLOADS.values(), ids=WORKLOADS)
def test_a_workload_that_wants_billions_of_pods_gets_the_limit(new_learner, manifest):
    learner = new_learner(pods=20)
    learner.do(f"echo '{manifest}' | kubectl create -f -; sleep 60")
    assert count(learner, "pods") == 20
    assert "limited: pods=20" in learner.out("kubectl get events")


def test_nodes_are_limited(learner):
    assert "limited: nodes=50" in learner.do("for i in {1..48}; do node add n$i; done").stderr
    assert count(learner, "nodes") == 50


@pytest.mark.parametrize(
    ("last", "added"),
    [
        ("deployment a --image=nginx", "pods"),
        ("job a --image=busybox", "pods"),
        ("service clusterip a --tcp=80", "endpointslices -l kubernetes.io/service-name=a"),
        ("namespace a", "serviceaccount default -n a"),
    ],
)
def test_controllers_go_on_in_a_cluster_full_of_objects_and_catch_up_once_there_is_room(new_learner, last, added):
    learner = new_learner(objects=80)
    assert "limited: objects=80" in learner.do("for i in {1..80}; do kubectl create cm a$i; done").stderr
    assert learner.out(f"kubectl delete cm a1; kubectl create {last}; sleep 1").endswith("/a created\n")
    assert not learner.do(f"kubectl get {added} -o name").stdout
    learner.do("kubectl delete cm a{2..9}; sleep 1000")
    assert learner.do(f"kubectl get {added} -o name").stdout


def test_the_objects_together_are_limited_in_bytes_and_a_full_cluster_can_shrink(new_learner):
    learner = new_learner(cluster_bytes=2 * MIB)
    refusal = f"limited: bytes={2 * MIB}"
    assert refusal in learner.out("seq 100000 > a; for i in 1 2 3; do kubectl create cm a$i --from-file=a; done")
    grow = "kubectl create cm b --from-file=a --dry-run=client -o json | kubectl replace -f -"
    assert refusal in learner.out(f"kubectl create cm b; {grow}")
    assert learner.out(f"kubectl delete cm a1 > /dev/null; {grow}") == "configmap/b replaced\n"


def test_replicas_of_a_large_pod_stop_at_the_limit_in_bytes(learner):
    learner.do('kubectl create deployment a --image=nginx --replicas=1000 -- "$(seq 100000)"')
    assert f"limited: bytes={16 * MIB}" in learner.out("kubectl get rs -o jsonpath='{..conditions[0].message}'")


def test_an_event_is_limited_in_bytes(learner):
    event = {"apiVersion": "v1", "kind": "Event", "metadata": {"name": "a"}, "message": "a" * 20_000}
    event["involvedObject"] = {"kind": "Pod", "namespace": "default", "name": "a"}
    assert "limited: bytes-per-event=16777" in learner.out(f"echo '{json.dumps(event)}' | kubectl create -f -")


@pytest.mark.parametrize(("images", "limit"), [(51, "containers-per-pod=50"), (10, "containers=50")])
def test_containers_are_limited(new_learner, images, limit):
    learner = new_learner(containers=50)
    learner.do(f"kubectl create deployment a --replicas=9 $(seq -f '--image=a%g' {images})")
    assert f"limited: {limit}" in learner.out("kubectl describe rs")


@pytest.mark.parametrize(
    ("parts", "refusal"),
    [(4, "etcdserver: request is too large"), (5, "vs. 2097152"), (7, "Request entity too large: limit is 3145728")],
)
def test_a_very_large_object_is_refused_as_kubernetes_refuses_it(learner, parts, refusal):
    learner.do("seq 100000 | tr -d '\\n' > a")
    assert refusal in learner.do(f'kubectl run a --image=nginx -- "$(cat {"a " * parts})"').stderr
    assert learner.is_usable()


@pytest.mark.parametrize(
    "options",
    ["--env=A=a " + "'--env=A=$(A)$(A)' " * 40, "--env=A=$(seq -s, 9999) -- echo " + "'$(A)' " * 10_000],
    ids=["variables that double", "arguments that repeat a variable"],
)
def test_a_container_with_a_huge_environment_is_not_started(learner, options):
    learner.do(f"kubectl run a --image=busybox {options}; sleep 5")
    assert "limit of 65536 bytes of environment" in learner.out("kubectl get events")


def test_a_long_wait_on_a_busy_cluster_ends_at_the_limit_of_computing(new_learner):
    learner = new_learner(compute_seconds=0.4)
    learner.do("kubectl create cronjob a --image=busybox --schedule='* * * * *' -- true")
    assert f"{learner.limits.compute_seconds} s of computing for one command" in learner.out("sleep 29d")
    assert learner.is_usable()


@pytest.mark.parametrize("script", CONTAINERS.values(), ids=CONTAINERS)
def test_a_container_that_never_rests_keeps_its_log_bounded_and_the_sandbox_usable(new_learner, script):
    learner = new_learner(shell_seconds=0.1, compute_seconds=0.6)
    learner.do(f"kubectl run a --image=busybox -- sh -c \"$(cat <<'END'\n{script}\nEND\n)\"")
    learner.look_after(3600)
    assert learner.do("kubectl get pod a -o name").stdout == "pod/a\n"
    assert int(learner.do("kubectl logs a | wc -c").stdout) < 100_000


def test_a_cluster_with_too_much_to_do_at_one_instant_falls_behind_and_can_be_cleared(new_learner):
    learner = new_learner(shell_seconds=0.1, compute_seconds=0.4)
    learner.do(f"kubectl create deployment a --replicas=60 --image=busybox -- {SPINNING}")
    assert learner.look_after(5).now_ms < learner.now_ms
    assert "deleted" in learner.out("kubectl delete deployment a --cascade=background --wait=false")
    assert learner.is_usable()
