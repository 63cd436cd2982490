"""The examples of Kubernetes' documentation, by their images, commands and probes."""

import pytest

ETCD = (
    "command: [/usr/local/bin/etcd, --data-dir, /var/lib/etcd, --listen-client-urls, 'http://0.0.0.0:2379', "
    "--advertise-client-urls, 'http://127.0.0.1:2379', --log-level, debug]"
)
LEADER = "registry.k8s.io/redis@sha256:cb111d1bd870a6a471385a4a69ad17469d326e9dd91e0e455350cacf36e1b3ee"


@pytest.mark.parametrize(
    ("image", "container"),
    [
        ("registry.k8s.io/goproxy:0.1", "readinessProbe: {tcpSocket: {port: 8080}}"),
        ("registry.k8s.io/etcd:3.5.1-0", f"{{{ETCD}, readinessProbe: {{grpc: {{port: 2379}}}}}}"),
        ("quay.io/fluentd_elasticsearch/fluentd:v2.5.2", "resources: {limits: {memory: 200Mi}}"),
        ("rabbitmq", "readinessProbe: {tcpSocket: {port: 5672}}"),
        (LEADER, "readinessProbe: {tcpSocket: {port: 6379}}"),
        ("gcr.io/google_samples/gb-redis-follower:v2", "readinessProbe: {tcpSocket: {port: 6379}}"),
    ],
)
def test_an_example_becomes_ready(world, image, container):
    world.run(image=image, container=container, seconds=15)
    assert (world.status(), world.container()["ready"]) == ("Running", True), world.log()


def test_the_frontend_passes_requests_on_to_the_service_hello(new_learner):
    learner = new_learner(runs_containers=True)
    learner.do("kubectl run early --image=gcr.io/google-samples/hello-frontend:1.0; sleep 5")
    assert 'host not found in upstream "hello" in /etc/nginx/conf.d/frontend.conf' in learner.out("kubectl logs early")
    learner.do("kubectl run hello --image=gcr.io/google-samples/hello-go-gke:1.0 --port=80 --expose; sleep 5")
    learner.do("kubectl run front --image=gcr.io/google-samples/hello-frontend:1.0; sleep 5")
    assert learner.out("kubectl exec front -- curl -s localhost") == '{"message":"Hello"}\n'
