import pytest
import yaml

from playground.cluster.controllers.autoscaler.behavior import Behavior
from playground.cluster.kinds.autoscaler.v2 import set_spec_defaults
from playground.insight.causes import recent_stories
from playground.insight.details import details_of
from playground.insight.tips import with_tips
from playground.insight.tips.autoscalers import NO_REQUEST

SERVER = (
    "kubectl create deployment php-apache --image=registry.k8s.io/hpa-example; "
    "kubectl expose deployment php-apache --port=80"
)
REQUESTS = "kubectl set resources deployment php-apache --requests=cpu=200m --limits=cpu=500m"
AUTOSCALE = "kubectl autoscale deployment php-apache --cpu=50% --min=1 --max=10"
LOAD = (
    "kubectl run load --image=busybox:1.28 --restart=Never -- "
    '/bin/sh -c "while sleep 0.01; do wget -q -O- http://php-apache; done"'
)


@pytest.fixture
def learner(new_learner):
    return new_learner(runs_containers=True)


def row(learner):
    """Its targets and its replicas."""
    cells = learner.out("kubectl get hpa --no-headers").split()
    return cells[3], int(cells[-2])


def test_the_walkthrough_scales_up_and_down_again(learner):
    learner.do(f"{SERVER}; {REQUESTS}; {AUTOSCALE}; sleep 360")
    assert (row(learner), learner.sandbox.cluster.next_due_ms()) == (("0%/50%", 1), None)
    learner.do(LOAD)
    learner.let_pass(120_000)
    assert row(learner) == ("47%/50%", 7)
    steps = recent_stories(learner.sandbox.cluster, 1)[0].steps
    assert "autoscaler" in steps[0].text
    facts = details_of(learner.sandbox.cluster, "", "Deployment/default/php-apache").facts
    assert facts[0].values == ("php-apache: cpu: 47%/50%, 1–10",)
    learner.do("kubectl delete pod load --force; sleep 280")
    assert row(learner) == ("0%/50%", 7)
    learner.let_pass(60_000)
    assert (row(learner), learner.sandbox.cluster.next_due_ms()) == (("0%/50%", 1), None)
    assert learner.out("kubectl events --for hpa/php-apache | grep -o 'New size: [0-9]*' | xargs") == (
        "New size: 4 New size: 5 New size: 7 New size: 1\n"
    )


def test_without_requests_there_is_a_tip_and_no_figure(learner):
    outcome = learner.do(f"{SERVER}; {AUTOSCALE}")
    assert NO_REQUEST[:12] in repr(with_tips(learner.sandbox, outcome).chunks)
    assert "missing request for cpu in container hpa-example" in learner.out("sleep 60; kubectl describe hpa")
    assert (row(learner), learner.sandbox.cluster.next_due_ms()) == (("<unknown>/50%", 1), None)


@pytest.mark.parametrize(("target", "replicas"), [("11Mi", 1), ("10500Ki", 1), ("9Mi", 3)])
def test_a_figure_within_a_tenth_of_its_target_changes_nothing(learner, target, replicas):
    learner.do(f"{SERVER}; kubectl autoscale deployment php-apache --memory={target} --max=3; sleep 90")
    assert row(learner) == (f"11Mi/{target}", replicas)


def test_a_failure_names_the_container_and_a_pods_own_requests_count(learner):
    learner.do(f"{SERVER}; {AUTOSCALE}")
    requests = "spec: {template: {spec: {resources: {requests: {memory: 22Mi}}}}}"
    learner.do(f"kubectl patch deployment php-apache -p '{requests}'; sleep 60")
    assert "missing pod-level request for cpu in Pod php-apache-" in learner.out("kubectl describe hpa")
    source = "{name: cpu, container: absent, target: {type: Utilization, averageUtilization: 50}}"
    metric = f"{{type: ContainerResource, containerResource: {source}}}"
    learner.do(f"kubectl patch hpa php-apache -p 'spec: {{metrics: [{metric}]}}'; sleep 30")
    assert "failed to get absent container metric value" in learner.out("kubectl describe hpa")


@pytest.mark.parametrize(
    ("behavior", "start", "wanted", "sizes"),
    [
        (None, 1, 30, [4, 8, 16, 20]),
        ("{}", 1, 30, [5, 10, 20, 20]),
        ("scaleUp: {selectPolicy: Min}", 1, 30, [2, 4, 8, 12]),
        ("scaleUp: {stabilizationWindowSeconds: 40}", 1, 3, [1, 1, 3, 3]),
        ("scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 30}]}", 1, 9, [2, 2, 3, 3]),
        ("scaleDown: {stabilizationWindowSeconds: 20}", 9, 0, [9, 1, 1, 1]),
        ("scaleDown: {stabilizationWindowSeconds: 0, selectPolicy: Disabled}", 9, 1, [9, 9, 9, 9]),
        (
            "scaleDown: {stabilizationWindowSeconds: 0, policies: [{type: Percent, value: 50, periodSeconds: 15}]}",
            *(9, 1, [4, 2, 1, 1]),
        ),
    ],
)
def test_windows_and_policies_set_the_pace(behavior, start, wanted, sizes):
    spec = {"maxReplicas": 20} | ({} if behavior is None else {"behavior": yaml.safe_load(behavior)})
    set_spec_defaults(spec)
    memory, seen = {"recommended": [[start, 0]], "changes": []}, [start]
    for turn in range(1, 5):
        pace = Behavior(spec, memory, seen[-1], turn * 15_000)
        seen.append(pace.limit(pace.stabilize(wanted).replicas).replicas)
        pace.note_change(seen[-1])
    assert seen[1:] == sizes


def test_the_older_version_keeps_what_it_has_no_field_for(learner):
    learner.do(f"{SERVER}; kubectl autoscale deployment php-apache --memory=1Gi --cpu=40% --max=3; sleep 40")
    learner.do("""kubectl patch hpa php-apache -p '{"spec":{"behavior":{"scaleUp":{"selectPolicy":"Min"}}}}'""")
    old, show = "horizontalpodautoscalers.v1.autoscaling php-apache", "kubectl get hpa php-apache -o json | jq -c "
    before = learner.out(show + "'.spec.behavior, (.spec.metrics | sort), .status'")
    assert learner.do(f"kubectl get {old} -o yaml | kubectl replace -f -").status == 0
    assert learner.out(show + "'.spec.behavior, (.spec.metrics | sort), .status'") == before
    assert "resource memory on pods" in learner.out(f"kubectl describe {old}")
