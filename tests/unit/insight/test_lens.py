import pytest

from playground.insight.lens import matching, rules_of
from playground.machinery.selectors import SelectorError
from tests.support.placing import HOSTNAME, near, on_nodes, pod, sandbox_after, spread, workload


@pytest.fixture(scope="module")
def cluster():
    affinity = on_nodes({"key": "disk", "operator": "Exists"}) | near("podAffinity", "db")
    return sandbox_after(
        "kubectl label node node01 disk=ssd; kubectl label node node02 disk=hdd",
        "kubectl run far --image=nginx -n kube-system -l app=db",
        pod("db", nodeName="node01"),
        workload(
            "Deployment", 1, nodeSelector={"disk": "ssd"}, affinity=affinity, topologySpreadConstraints=spread(HOSTNAME)
        ),
        "kubectl expose deployment web --port=80",
    ).cluster


def names(cluster, uids):
    found = [obj["metadata"] for obj in cluster.store.everything() if obj["metadata"]["uid"] in uids]
    return sorted(metadata["name"].split("-")[0] for metadata in found)


def described(cluster, obj):
    return [(rule.field.split("-")[0], names(cluster, rule.uids)) for rule in rules_of(cluster, obj)]


@pytest.mark.parametrize(
    ("text", "expected"), [("app=db", ["db", "far"]), ("disk in (ssd,nvme)", ["node01"]), ("app=none", []), (" ", [])]
)
def test_a_selector_lights_up_pods_and_nodes(cluster, text, expected):
    assert names(cluster, matching(cluster, text)) == expected


def test_a_malformed_selector_is_refused(cluster):
    with pytest.raises(SelectorError):
        matching(cluster, "app in (")


def test_the_rules_of_a_pod_its_owner_and_its_service(cluster):
    placement = [
        ("nodeSelector", ["node01"]),
        ("nodeAffinity (required)", ["node01", "node02"]),
        ("podAffinity (required)", ["db"]),
        ("topologySpreadConstraints", ["web"]),
    ]
    service = ("Service/web", ["web"])
    assert described(cluster, cluster.api.list("Pod", "default")[-1]) == [
        ("ReplicaSet/web", ["web"]),
        service,
        *placement,
    ]
    assert described(cluster, cluster.api.get("Deployment", "default", "web")) == [
        ("Deployment/web", ["web"]),
        *placement,
    ]
    assert described(cluster, cluster.api.get("Service", "default", "web")) == [service]
    assert described(cluster, cluster.api.get("Service", "default", "kubernetes")) == []
