from playground.course.running.start import start_sandbox

WEBSITE = "{apiVersion: playground.test/v1, kind: Website, metadata: {name: blog}, spec: {replicas: 2}}"
READY = "sleep 12; kubectl get website blog -o jsonpath='{.status.readyReplicas}'"
DEPLOYMENT = "sleep 12; kubectl get deployment blog -o name --ignore-not-found"


def test_a_website_is_reconciled_only_while_the_operator_runs(new_learner):
    learner = new_learner()
    learner.sandbox = start_sandbox(None, seed=0, now_ms=learner.now_ms, limits=learner.limits)
    learner.out("helm install op website-operator --repo https://charts.playground.test --wait")
    learner.out(f"echo '{WEBSITE}' | kubectl apply -f -")
    assert learner.out(READY) == "2", learner.out("kubectl logs deployment/op; kubectl get pods")
    learner.out("kubectl scale deployment op --replicas 0; sleep 3; kubectl delete deployment blog")
    assert learner.out(DEPLOYMENT) == ""
    assert learner.out("kubectl scale deployment op --replicas 1", DEPLOYMENT) == "deployment.apps/blog\n"
    assert learner.out("kubectl delete website blog", DEPLOYMENT) == ""
