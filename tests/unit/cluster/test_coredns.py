"""What a Corefile makes of a question, beyond what the recordings show."""

import pytest

from playground.cluster.cluster import Cluster
from playground.cluster.network.coredns.corefile import CorefileError
from playground.cluster.network.coredns.server import configured
from playground.host.dns import DnsRecord, DnsReply
from playground.host.network import ConnectionTimedOut

API = "kubernetes.default.svc.cluster.local"


class Around:
    address = "10.244.0.2"

    def __init__(self):
        self.api, self.lines = Cluster.new().api, []

    def read(self, path):
        return b"nameserver 192.0.2.1\n" if path == "/etc/resolv.conf" else None

    def ask(self, address, port, name, record_type):
        if address != "192.0.2.1":
            raise ConnectionTimedOut
        return DnsReply("NOERROR", [DnsRecord(name, "A", f"192.0.2.{port}")])

    def log(self, line):
        self.lines.append(line)


@pytest.fixture(scope="module")
def around():
    return Around()


def block(*lines, zone=".:53"):
    return "\n".join([f"{zone} {{", *lines, "}\n"])


@pytest.mark.parametrize(
    ("corefile", "name", "answer"),
    [
        (block("kubernetes cluster.local"), API, ["10.96.0.1"]),
        ("\ufeff" + block("kubernetes cluster.local # ours").replace("\n", "\r\n"), API, ["10.96.0.1"]),
        (".:53\nkubernetes cluster.local", API, ["10.96.0.1"]),
        (block("kubernetes", zone="(k)") + block("import k", zone="cluster.local"), API, ["10.96.0.1"]),
        (block("kubernetes other.local", "forward . /etc/resolv.conf"), API, ["192.0.2.53"]),
        (block("kubernetes cluster.local {", "namespaces kube-system", "}"), API, "NXDOMAIN"),
        (block("kubernetes cluster.local", "hosts {", "10.1.1.1 db", "}"), API, "SERVFAIL"),
        (block("kubernetes cluster.local", "hosts {", "10.1.1.1 db", "fallthrough", "}"), API, ["10.96.0.1"]),
        (block("kubernetes cluster.local", f"rewrite name api.corp {API}"), "api.corp", ["10.96.0.1"]),
        (block("kubernetes cluster.local", "rewrite name suffix .k .cluster.local"), API[:-13] + "k", ["10.96.0.1"]),
        (block("forward . 8.8.8.8") + block("forward . 192.0.2.1:54", zone="corp:53"), "a.corp", ["192.0.2.54"]),
        (block("forward . 8.8.8.8"), "a.corp", "SERVFAIL"),
        (block("forward . 8.8.8.8 192.0.2.1"), "a.corp", ["192.0.2.53"]),
        (block("kubernetes", zone="cluster.local"), "a.corp", "REFUSED"),
    ],
)
def test_an_answer(around, corefile, name, answer):
    reply = configured(corefile).answer(around, "10.244.0.9", 53, name, "A")
    assert (reply.values("A") or reply.code) == answer


@pytest.mark.parametrize(
    ("corefile", "words"),
    [
        (".:53 {\n health {\n", "Corefile:2 - Syntax error"),
        (block("forward ."), "plugin/forward: /etc/coredns/Corefile:2 - Error during parsing: Wrong argument count"),
        (block("forward . dns.example"), 'not an IP address or file: "dns.example"'),
        (block("kubernetes a {", "pod insecure", "}"), "unknown property 'pod'"),
        (block("hosts", "hosts"), "this plugin can only be used once per Server Block"),
        (block("rewrite name regex ( a"), "invalid regex"),
        (block("ready") * 2, "cannot serve dns://.:53 - it is already defined"),
        (block("loop", "forward . 127.0.0.1"), "[FATAL] plugin/loop: Loop"),
        (block("file db.example"), "the plugin 'file' is not simulated here"),
        (".:53 {\n" + "a {\n" * 5000, "Syntax error"),
    ],
)
def test_a_corefile_that_is_refused(around, corefile, words):
    with pytest.raises(CorefileError) as refusal:
        configured(corefile).check(around, [around.address])
    assert words in str(refusal.value)
