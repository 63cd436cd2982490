"""DNS, routing and NetworkPolicies, against what the Kubernetes documentation states."""

import pytest

from playground.cluster.cluster import Cluster
from playground.cluster.network.addresses import pod_address
from playground.cluster.network.pod_files import resolver_file
from playground.cluster.network.routing import Reached, Refused, TimedOut
from playground.host.resolver import SETTINGS_FILE, Resolver
from playground.machinery.addresses import node_address


class Network:
    """`web` and `api` in the default namespace; `guest` and `tool` in the namespace `other`, labelled team=b."""

    def __init__(self, cluster):
        self.cluster, self.api = cluster, cluster.api

    def create(self, kind, name, namespace="default", labels=None, **fields):
        obj = {"metadata": {"name": name, "labels": labels}, **fields}
        created = self.cluster.client().create(kind, namespace, obj)
        self.wait(3)
        return created

    def wait(self, seconds):
        self.cluster.advance_to(self.cluster.now_ms + seconds * 1000)

    def add_pod(self, name, app, namespace="default", node="node01", image="nginx", port=None, **spec):
        container = {"name": "main", "image": image, "ports": [{"name": "http", "containerPort": 80} | (port or {})]}
        self.create("Pod", name, namespace, {"app": app}, spec={"nodeName": node, "containers": [container], **spec})

    def add_service(self, name="web", port=None, **spec):
        ports = [{"port": 8080, "targetPort": "http"} | (port or {})]
        return self.create("Service", name, spec={"selector": {"app": "web"}, "ports": ports, **spec})["spec"]

    def pod(self, name):
        return next((pod for pod in self.api.list("Pod") if pod["metadata"]["name"] == name), None)

    def address(self, name):
        return pod_address(self.pod(name)) if self.pod(name) else node_address(self.api.get("Node", "", name))

    def seen_from(self, source):
        """A name that is no pod's stands for the terminal."""
        network = self.cluster.network
        return network.of_pod(self.pod(source)) if self.pod(source) else network.of_node("controlplane")

    def reach(self, source, address, port, roll=0):
        outcome = self.seen_from(source).route(address, port, roll)
        if not isinstance(outcome, Reached):
            return outcome
        return outcome.pod["metadata"]["name"] if outcome.pod else outcome.peer.node, outcome.port

    def resolver(self, source="api"):
        text = resolver_file(self.pod(source)) if self.pod(source) else "nameserver 127.0.0.53"
        return Resolver(self.seen_from(source), {SETTINGS_FILE: text.encode()}.get, lambda: 0)

    def resolve(self, name, source="api"):
        found = self.resolver(source).look_up(name)
        return found if found.addresses or found.aliases else None

    def has_dns(self, source):
        return self.resolver(source).look_up("any").source != "silence"


@pytest.fixture(scope="module")
def template():
    network = Network(Cluster.new())
    network.create("Namespace", "other", "", {"team": "b"})
    network.add_pod("web", "web", hostname="one", subdomain="peers")
    network.add_pod("api", "api", node="node02")
    network.add_pod("guest", "api", "other")
    network.add_pod("tool", "tool", "other")
    return network.cluster


@pytest.fixture
def net(template):
    return Network(template.copy())


@pytest.mark.parametrize(
    ("name", "source", "is_found"),
    [
        ("web", "api", True),
        ("WEB", "api", True),
        ("web", "guest", False),
        ("web.default", "guest", True),
        ("web.default.svc", "guest", True),
        ("web.default.svc.cluster.local", "guest", True),
        ("web.default.svc.cluster.local.", "guest", True),
        ("web.", "api", False),
        ("web.other", "api", False),
        ("web.default.cluster.local", "api", False),
        ("example.com", "api", False),
        ("", "api", False),
        ("web.default.svc.cluster.local", "the terminal", False),
    ],
)
def test_a_service_is_found_through_the_search_list(net, name, source, is_found):
    address = net.add_service()["clusterIP"]
    found = net.resolve(name, source)
    assert (found and (found.name.lower(), found.addresses)) == (
        ("web.default.svc.cluster.local", [address]) if is_found else None
    )


def test_a_headless_service_resolves_to_its_ready_pods_and_names_each(net):
    net.add_pod("second", "web")
    net.add_pod("broken", "web", image="nosuch")
    net.add_service("peers", clusterIP="None")
    assert sorted(net.resolve("peers").addresses) == sorted(map(net.address, ("web", "second")))
    assert net.resolve("one.peers").addresses == [net.address("web")]
    assert net.resolve(net.address("second").replace(".", "-") + ".peers").addresses == [net.address("second")]
    assert net.resolve("second.peers") is None


@pytest.mark.parametrize("publishes", [True, False])
def test_an_unready_pod_has_a_record_only_if_the_service_publishes_it(net, publishes):
    net.add_pod("broken", "db", image="nosuch")
    net.add_service("db", clusterIP="None", selector={"app": "db"}, publishNotReadyAddresses=publishes)
    assert (net.resolve("db") is not None) == publishes


def test_a_pod_has_a_record_made_of_its_address(net):
    assert net.resolve("10-244-1-7.other.pod.cluster.local").addresses == ["10.244.1.7"]
    assert net.resolve("web.default.pod.cluster.local") is None


def test_an_external_name_is_an_alias(net):
    address = net.add_service()["clusterIP"]
    for name, target in (
        ("in", "web.default.svc.cluster.local"),
        ("out", "a.test"),
        ("loop", "loop.default.svc.cluster.local"),
    ):
        net.add_service(name, type="ExternalName", externalName=target)
    assert net.resolve("in")[2:4] == ([address], ["web.default.svc.cluster.local"])
    assert net.resolve("out")[2:4] == ([], ["a.test"])
    assert net.resolve("loop").addresses == []


@pytest.mark.parametrize(
    ("spec", "is_found"),
    [
        ({"dnsPolicy": "Default"}, False),
        ({"hostNetwork": True}, False),
        ({"hostNetwork": True, "dnsPolicy": "ClusterFirstWithHostNet"}, True),
        ({"dnsPolicy": "None", "dnsConfig": {"nameservers": ["192.0.2.1"]}}, False),
        ({"dnsPolicy": "None", "dnsConfig": {"nameservers": ["10.96.0.10"], "searches": ["svc.cluster.local"]}}, True),
    ],
)
def test_the_dns_policy_decides_who_is_asked(net, spec, is_found):
    net.add_service()
    net.add_pod("asker", "asker", **spec)
    assert (net.resolve("web.default", "asker") is not None) == is_found


def test_a_service_leads_to_each_ready_pod_on_its_own_named_port(net):
    net.add_pod("second", "web", port={"containerPort": 81})
    net.add_pod("broken", "web", image="nosuch")
    address = net.add_service()["clusterIP"]
    assert {net.reach("api", address, 8080, roll) for roll in range(6)} == {("web", 80), ("second", 81)}


def test_session_affinity_keeps_a_client_with_one_pod(net):
    net.add_pod("second", "web")
    address = net.add_service(sessionAffinity="ClientIP")["clusterIP"]
    assert len({net.reach("api", address, 8080, roll) for roll in range(6)}) == 1


@pytest.mark.parametrize(
    ("spec", "source", "port", "outcome"),
    [
        pytest.param({"selector": {"app": "typo"}}, "api", 8080, Refused(), id="no endpoints"),
        pytest.param({"port": {"targetPort": "typo"}}, "api", 8080, Refused(), id="no port of that name"),
        pytest.param({}, "api", 80, TimedOut(), id="not the Service's port"),
        pytest.param({"port": {"protocol": "UDP"}}, "api", 8080, TimedOut(), id="another protocol"),
        pytest.param({}, "the terminal", 8080, ("web", 80), id="from a node"),
        pytest.param({"internalTrafficPolicy": "Local"}, "api", 8080, TimedOut(), id="Local, from another node"),
        pytest.param({"internalTrafficPolicy": "Local"}, "guest", 8080, ("web", 80), id="Local, from its node"),
        pytest.param({"trafficDistribution": "PreferSameNode"}, "api", 8080, ("web", 80), id="none is near"),
    ],
)
def test_a_connection_to_a_cluster_ip(net, spec, source, port, outcome):
    assert net.reach(source, net.add_service(**spec)["clusterIP"], port) == outcome


def test_a_preference_for_the_same_node_is_followed(net):
    net.add_pod("near", "web", node="node02")
    address = net.add_service(trafficDistribution="PreferSameNode")["clusterIP"]
    assert {net.reach("api", address, 8080, roll) for roll in range(4)} == {("near", 80)}


@pytest.mark.parametrize(
    ("policy", "node", "port", "outcome"),
    [
        ("Cluster", "node02", 30080, ("web", 80)),
        ("Local", "node01", 30080, ("web", 80)),
        ("Local", "node02", 30080, TimedOut()),
        ("Local", "controlplane", 30080, ("web", 80)),
        ("Cluster", "node01", 30081, ("node01", 30081)),
    ],
)
def test_a_node_port_from_the_terminal(net, policy, node, port, outcome):
    net.add_service(type="NodePort", port={"nodePort": 30080}, externalTrafficPolicy=policy)
    assert net.reach("the terminal", net.resolve(node, "the terminal").addresses[0], port) == outcome


def test_pod_addresses_host_ports_and_localhost(net):
    net.add_pod("hosted", "hosted", port={"hostPort": 8000})
    assert net.reach("guest", net.address("api"), 99) == ("api", 99)
    assert net.reach("api", "10.244.200.200", 80) == TimedOut()
    assert net.reach("api", "127.0.0.1", 80) == ("api", 80)
    assert net.reach("the terminal", "127.0.0.1", 80) == ("controlplane", 80)
    assert net.reach("the terminal", net.address("node01"), 8000) == ("hosted", 80)
    assert net.reach("the terminal", net.address("node02"), 8000) == ("node02", 8000)


def test_a_service_without_a_selector_follows_endpoints_written_by_hand(net):
    address = net.add_service(selector=None)["clusterIP"]
    net.create("Endpoints", "web", subsets=[{"addresses": [{"ip": net.address("tool")}], "ports": [{"port": 81}]}])
    assert net.reach("api", address, 8080) == ("tool", 81)


def app(name):
    return {"podSelector": {"matchLabels": {"app": name}}}


TEAM = {"namespaceSelector": {"matchLabels": {"team": "b"}}}
EVERYONE = {"api", "guest", "tool"}


@pytest.mark.parametrize(
    ("spec", "admitted"),
    [
        pytest.param({}, set(), id="default deny"),
        pytest.param({"ingress": [{}]}, EVERYONE, id="an empty rule admits all"),
        pytest.param({"ingress": [{"from": []}]}, EVERYONE, id="an empty list of peers admits all"),
        pytest.param(app("api"), EVERYONE, id="a pod that no policy selects is open"),
        pytest.param(app("web") | {"policyTypes": ["Egress"]}, EVERYONE, id="egress rules leave ingress open"),
        pytest.param({"egress": [{}]}, set(), id="without policyTypes, Ingress is implied"),
        pytest.param({"ingress": [{"from": [app("api")]}]}, {"api"}, id="a pod selector stays in its namespace"),
        pytest.param({"ingress": [{"from": [{"podSelector": {}}]}]}, {"api"}, id="all pods of the namespace"),
        pytest.param({"ingress": [{"from": [TEAM]}]}, {"guest", "tool"}, id="a namespace selector"),
        pytest.param({"ingress": [{"from": [{"namespaceSelector": {}}]}]}, EVERYONE, id="all namespaces"),
        pytest.param({"ingress": [{"from": [TEAM | app("api")]}]}, {"guest"}, id="in one entry they are ANDed"),
        pytest.param({"ingress": [{"from": [TEAM, app("api")]}]}, EVERYONE, id="in two entries they are ORed"),
        pytest.param({"ingress": [{"from": [TEAM], "ports": [{"port": 81}]}]}, set(), id="peers and ports are ANDed"),
        pytest.param({"ingress": [{"from": [TEAM]}, {"ports": [{"port": 80}]}]}, EVERYONE, id="rules are ORed"),
        pytest.param({"ingress": [{"ports": [{"port": "http"}]}]}, EVERYONE, id="a named port"),
        pytest.param({"ingress": [{"ports": [{"port": 80, "protocol": "UDP"}]}]}, set(), id="another protocol"),
        pytest.param({"ingress": [{"ports": [{"port": 70, "endPort": 80}]}]}, EVERYONE, id="a range has its end"),
        pytest.param({"ingress": [{"ports": [{"port": 70, "endPort": 79}]}]}, set(), id="past a range"),
    ],
)
def test_who_may_reach_a_pod(net, spec, admitted):
    net.create("NetworkPolicy", "policy", spec=spec)
    assert {name for name in EVERYONE if net.reach(name, net.address("web"), 80) != TimedOut()} == admitted


def test_an_ip_block_admits_all_but_its_exceptions(net):
    block = {"cidr": "10.244.0.0/16", "except": [net.address("tool") + "/32"]}
    net.create("NetworkPolicy", "policy", spec={"ingress": [{"from": [{"ipBlock": block}]}]})
    assert [net.reach(name, net.address("web"), 80) for name in ("guest", "tool")] == [("web", 80), TimedOut()]


def test_policies_add_up_and_both_sides_must_consent(net):
    address = net.add_service()["clusterIP"]
    net.create("NetworkPolicy", "deny", spec={"policyTypes": ["Ingress", "Egress"]})
    net.create("NetworkPolicy", "in", spec=app("web") | {"ingress": [{"from": [app("api")]}]})
    assert net.reach("api", address, 8080) == TimedOut()
    net.create("NetworkPolicy", "service-port", spec={"egress": [{"ports": [{"port": 8080}]}]})
    assert net.reach("api", address, 8080) == TimedOut()
    net.create("NetworkPolicy", "pod-port", spec={"egress": [{"to": [app("web")], "ports": [{"port": 80}]}]})
    assert net.reach("api", address, 8080) == ("web", 80)


def test_a_pod_cannot_be_closed_to_itself_or_to_its_node(net):
    net.add_pod("agent", "agent", "other", hostNetwork=True)
    net.create("NetworkPolicy", "deny", spec={"policyTypes": ["Ingress", "Egress"]})
    assert [net.reach(name, net.address("web"), 80) for name in ("web", "agent")] == [("web", 80)] * 2
    assert net.reach("agent", net.address("api"), 80) == TimedOut()


@pytest.mark.parametrize("system_pods", [True, False])
def test_denying_egress_denies_dns_until_it_is_allowed(system_pods):
    net = Network(Cluster.new(system_pods=system_pods))
    net.add_pod("web", "web")
    assert net.has_dns("web")
    net.create("NetworkPolicy", "tcp", spec={"egress": [{"ports": [{"port": 53}]}]})
    assert not net.has_dns("web")
    system = {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "kube-system"}}}
    net.create("NetworkPolicy", "udp", spec={"egress": [{"to": [system], "ports": [{"port": 53, "protocol": "UDP"}]}]})
    assert net.has_dns("web")


def test_without_coredns_no_name_can_be_looked_up():
    net = Network(Cluster.new(system_pods=True))
    net.add_pod("web", "web")
    assert net.resolve("kube-dns.kube-system", "web").addresses == ["10.96.0.10"]
    net.cluster.client().patch("Deployment", "kube-system", "coredns", {"spec": {"replicas": 0}}, "merge")
    net.wait(40)
    assert not net.has_dns("web")


def test_a_node_port_is_open_on_the_localhost_of_a_node_and_not_of_a_pod(net):
    net.add_service(type="NodePort", port={"nodePort": 30080})
    assert net.reach("the terminal", "127.0.0.1", 30080) == ("web", 80)
    assert net.reach("api", "127.0.0.1", 30080) == ("api", 30080)


@pytest.mark.parametrize(("policy", "client"), [("Cluster", "node01"), ("Local", "controlplane")])
def test_only_a_local_traffic_policy_keeps_the_clients_address(net, policy, client):
    net.add_service(type="NodePort", port={"nodePort": 30080}, externalTrafficPolicy=policy)
    assert net.seen_from("the terminal").route(net.address("node01"), 30080).client == net.address(client)


def test_a_node_without_kube_proxy_keeps_the_rules_that_it_had():
    net = Network(Cluster.new(system_pods=True))
    net.add_pod("web", "web")
    old = net.add_service()["clusterIP"]
    net.cluster.client().delete("DaemonSet", "kube-system", "kube-proxy")
    net.wait(40)
    new = net.add_service("new")["clusterIP"]
    net.cluster.client().delete("Service", "default", "web")
    net = Network(Cluster.load(*net.cluster.dump()))
    assert [net.reach("web", address, 8080) for address in (old, new)] == [("web", 80), TimedOut()]
