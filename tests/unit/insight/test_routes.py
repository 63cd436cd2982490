"""Tips, the trace, the diagram and the inspector, for Ingresses, Gateways, routes and custom resources."""

import pytest

from playground.insight.details import details_of
from playground.insight.diagram import Drawer
from playground.insight.tips import with_tips
from playground.messages import Message
from tests.support.routing import GATEWAY, HTTP, HTTPS, INGRESS, applied, curl, gateway, ingress, route, shop, to, typed

DENY = applied("NetworkPolicy", "deny", {"podSelector": {}}, version="networking.k8s.io/v1")
FROM_ALL = gateway(HTTP | {"allowedRoutes": {"namespaces": {"from": "All"}}})
HALF_GONE = {"backendRefs": [{"name": "blue", "port": 80, "weight": 99}, {"name": "gren", "port": 80}]}


def tips_for(sandbox, line):
    chunks = with_tips(sandbox, typed(sandbox, line)).chunks
    return " ".join(Message(it.text, it.values or {}).worded() for it in chunks if it.stream == "tip")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("kubectl create ingress a --rule=/=blue:80", "`ingressClassName: nginx`"),
        (ingress("a", "/=blu:80"), "no Service `blu`"),
        (ingress("a", "/=blue:8080"), "has no port 8080"),
        (ingress("a", "x/=blue:80,tls=gone"), "no Secret `gone`"),
        (ingress("a", "/a/**=blue:80"), "taken literally"),
        (ingress("a", "/=blue:80", limit_rps=1), "limit-rps` is stored"),
        (f"{ingress('a', 'shop.test/=blue:80')}; curl shop.test", "makes no DNS record"),
        (gateway(class_name="istio"), "`gatewayClassName: nginx`"),
        (gateway(HTTP, HTTPS | {"port": 80}), "cannot share port 80"),
        (route(to("blue")), "no Gateway `edge`"),
        (f"{gateway()}; {route(to('blue'), namespace='team')}", "allowedRoutes"),
    ],
)
def test_a_mistake_gets_its_tip(line, words):
    assert words in tips_for(shop(), line)


def test_what_is_right_gets_no_tip():
    assert not tips_for(shop(), f"{ingress('a', 'shop.test/=blue:80,tls=shop')}; {gateway(HTTPS)}; {route(to('blue'))}")


@pytest.mark.parametrize(
    ("lines", "address", "stage"),
    [
        ([ingress("a", "/=blue:8080")], INGRESS, "Backend"),
        ([ingress("a", "/=blue:80"), DENY], INGRESS, "NetworkPolicy"),
        ([ingress("a", "/=blue:80"), "kubectl set selector service blue run=bleu"], INGRESS, "Endpoints"),
        ([gateway(), route(HALF_GONE)], GATEWAY, "Backend"),
        ([FROM_ALL, route(to("blue", backend={"namespace": "default"}), namespace="team")], GATEWAY, "Backend"),
    ],
)
def test_the_trace_names_the_step_and_its_fix_works(lines, address, stage):
    sandbox = shop(*lines)
    trace, _, fixes = typed(sandbox, f"why request {address}").stdout.partition("What would let it through:")
    assert trace.splitlines()[0].endswith(f"stops at this step: {stage}")
    typed(sandbox, "\n".join(fixes.strip().split("\n\n")[0].splitlines()[1:]))
    assert curl(sandbox, address).startswith("200")
    assert "gets through" in typed(sandbox, f"why request {address}").stdout


def test_the_trace_says_why_no_rule_matches():
    sandbox = shop(ingress("a", "shop.test/=blue:80"), "kubectl create ingress b --rule=b.test/=blue:80")
    trace = typed(sandbox, f"why request {INGRESS} -H 'Host: b.test'").stdout
    assert all(it in trace for it in ("step: Ingress", "host `b.test`", "`shop.test/`", "No controller serves `b`"))
    assert "makes no DNS record" in typed(sandbox, "why request http://shop.test").stdout
    assert typed(sandbox, "why request a.test --resolve a.test").status == 2


def test_each_card_opens_an_inspector_whose_trace_lights_the_way():
    lines = (ingress("a", "shop.test/*=green:80,tls=shop"), gateway(), route(to("blue"), hostnames=["*.shop.test"]))
    sandbox = shop(*lines)
    diagram = Drawer(sandbox.cluster).draw()
    names = {it.uid: it.name for it in (*diagram.routes, *diagram.pods, *diagram.services, *diagram.nodes)}
    assert [(it.lines, [names[uid] for uid in it.lights], it.fault) for it in diagram.routes] == [
        ((INGRESS, "shop.test/ → green:80"), ["green"], None),
        ((GATEWAY, "HTTP *:80"), ["blue"], None),
        (("*.shop.test/ → blue:80",), ["blue"], None),
    ]
    ways = []
    for card in diagram.routes:
        outcome = typed(sandbox, details_of(sandbox.cluster, "", card.address).trace)
        ways += [[names[uid] for uid in it.text.split()[1:]] for it in outcome.chunks if it.stream == "way"]
    assert ways == [["a", "green", "green"], *[["edge", "shop", "blue", "blue"]] * 2]


def test_a_custom_resource_of_any_shape_has_a_card_and_an_inspector():
    version = {"name": "v1", "served": True, "storage": True}
    version["schema"] = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    version["additionalPrinterColumns"] = [{"name": "Size", "type": "integer", "jsonPath": ".spec.selector"}]
    spec = {"group": "x.test", "scope": "Namespaced", "names": {"kind": "Pod", "plural": "pods"}, "versions": [version]}
    definition = applied("CustomResourceDefinition", "pods.x.test", spec, version="apiextensions.k8s.io/v1")
    cluster = shop(definition, applied("Pod", "blue", {"selector": 3}, version="x.test/v1")).cluster
    (card,) = Drawer(cluster).draw().custom
    details = details_of(cluster, "", card.address)
    assert (card.lines, details.title, details.facts[0].values) == (("SIZE: 3",), "Pod", ("SIZE: 3",))
