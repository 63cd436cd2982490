"""Gateways and HTTPRoutes get their status, and route requests, as Gateway API specifies."""

from collections import Counter

import pytest

from playground.cluster.network import proxies
from playground.machinery.objects import condition_of
from tests.support.routing import GATEWAY, HTTP, HTTPS, applied, curl, gateway, route, shop, to, typed

FROM_ALL = HTTP | {"allowedRoutes": {"namespaces": {"from": "All"}}}


def reasons(holder):
    return {it["type"]: it["reason"] for it in holder["conditions"]}


def status_of(sandbox, kind, name, namespace="default"):
    return sandbox.cluster.api.get(kind, namespace, name).get("status")


def selecting(**selector):
    return HTTP | {"allowedRoutes": {"namespaces": {"from": "Selector", "selector": selector}}}


def test_a_gateway_is_programmed_while_its_class_is_the_controllers():
    sandbox = shop(gateway(), gateway(name="second"), gateway(name="other", class_name="istio"), route(to("blue")))
    rows = [line.split()[:-1] for line in typed(sandbox, "kubectl get gtw --no-headers").stdout.splitlines()]
    assert rows == [
        ["edge", "nginx", GATEWAY, "True"],
        ["other", "istio", "Unknown"],
        ["second", "nginx", "10.0.101.2", "True"],
    ]
    assert status_of(sandbox, proxies.GATEWAY, "edge")["listeners"][0]["attachedRoutes"] == 1
    assert (curl(sandbox, GATEWAY), curl(sandbox, "10.0.101.2")) == (f"200 blue {GATEWAY} /", "404")
    assert not sandbox.cluster.store.of_kind(proxies.GATEWAY_CLASS)
    typed(sandbox, "kubectl delete gatewayclass nginx")
    assert "addresses" not in status_of(sandbox, proxies.GATEWAY, "edge")
    assert status_of(sandbox, proxies.HTTP_ROUTE, "shop") == {"parents": []}
    typed(sandbox, applied("GatewayClass", "istio", {"controllerName": proxies.GATEWAY_CONTROLLER}))
    assert condition_of(sandbox.cluster.api.get(proxies.GATEWAY, "default", "other"), "Programmed")["status"] == "True"


def test_the_definitions_own_rules_hold():
    assert "Listener name must be unique" in typed(shop(), gateway(HTTP, HTTP | {"port": 81})).stderr


@pytest.mark.parametrize(
    ("listener", "options", "reason"),
    [
        (HTTP, {"namespace": "team"}, "NotAllowedByListeners"),
        (FROM_ALL, {"namespace": "team"}, "Accepted"),
        (selecting(matchLabels={"kubernetes.io/metadata.name": "team"}), {"namespace": "team"}, "Accepted"),
        (selecting(matchExpressions=[{"key": "a", "operator": "Near"}]), {}, "NotAllowedByListeners"),
        (HTTP, {"parent": {"sectionName": "web"}}, "NoMatchingParent"),
        (HTTP | {"hostname": "*.shop.test"}, {"hostnames": ["shop.test"]}, "NoMatchingListenerHostname"),
        (HTTP | {"hostname": "*.shop.test"}, {"hostnames": ["a.b.shop.test"]}, "Accepted"),
    ],
)
def test_attachment(listener, options, reason):
    sandbox = shop(gateway(listener), route(to("blue"), **options))
    (parent,) = status_of(sandbox, proxies.HTTP_ROUTE, "shop", options.get("namespace", "default"))["parents"]
    assert reasons(parent)["Accepted"] == reason


def test_a_backend_in_another_namespace_needs_a_grant():
    sandbox = shop(gateway(FROM_ALL), route(to("blue", backend={"namespace": "default"}), namespace="team"))

    def state():
        (parent,) = status_of(sandbox, proxies.HTTP_ROUTE, "shop", "team")["parents"]
        return reasons(parent)["ResolvedRefs"], curl(sandbox, GATEWAY)[:3]

    assert state() == ("RefNotPermitted", "500")
    grant = {
        "from": [{"group": proxies.GROUP, "kind": "HTTPRoute", "namespace": "team"}],
        "to": [{"group": "", "kind": "Service"}],
    }
    typed(sandbox, applied("ReferenceGrant", "team", grant, version=f"{proxies.GROUP}/v1beta1"))
    assert state() == ("ResolvedRefs", "200")
    typed(sandbox, "kubectl delete pod blue")
    assert state() == ("ResolvedRefs", "503")
    typed(sandbox, "kubectl delete service blue")
    assert state() == ("BackendNotFound", "500")


def test_the_most_precise_match_wins():
    rules = (
        to("blue", "/a"),
        to("green", "/a", headers=[{"name": "x-team", "value": "red"}]),
        to("green", "/a", queryParams=[{"name": "v", "value": "[0-9]", "type": "RegularExpression"}]),
        to("green", "/a", method="POST"),
        to("green", "/a/b"),
    )
    sandbox = shop(gateway(), route(*rules), route(to("green"), name="host", hostnames=["shop.test"]))
    more = [
        "/a/x",
        "/a -H 'X-Team: red'",
        "/a -H 'X-Team: Red'",
        "/a?v=1",
        "/a?v=12",
        "/a -X POST",
        "/a/b/c",
        "/a -H Host:shop.test",
    ]
    names = [curl(sandbox, GATEWAY + it).split()[1] for it in more]
    assert names == ["blue", "green", "blue", "green", "blue", "green", "green", "green"]
    assert curl(sandbox, f"{GATEWAY}/ab") == "404"


def test_weights():
    backends = [
        {"name": name, "port": 80, "weight": weight} for name, weight in (("blue", 3), ("green", 1), ("gone", 0))
    ]
    sandbox = shop(gateway(), route({"backendRefs": backends}))
    counts = Counter(typed(sandbox, f"for n in $(seq 60); do curl -s {GATEWAY}; done").stdout.split())
    assert counts["green"] + counts["blue"] == 60
    assert 5 < counts["green"] < 25


def test_filters():
    prefix = {"type": "ReplacePrefixMatch", "replacePrefixMatch": "/"}
    headers = {"set": [{"name": "X-Team", "value": "red"}]}
    changes = [
        {"type": "URLRewrite", "urlRewrite": {"hostname": "inner", "path": prefix}},
        {"type": "RequestHeaderModifier", "requestHeaderModifier": headers},
        {"type": "ResponseHeaderModifier", "responseHeaderModifier": headers},
        {"type": "RequestMirror", "requestMirror": {"backendRef": {"name": "green", "port": 80}}},
    ]
    redirect = {"type": "RequestRedirect", "requestRedirect": {"scheme": "https", "statusCode": 301}}
    sandbox = shop(gateway(), route(to("blue", "/app", changes), to("", "/old", [redirect]), to("", "/none")))
    assert curl(sandbox, f"{GATEWAY}/app/x?q=1 -H 'X-Team: blue'") == "200 blue inner /x?q=1 red"
    assert "GET /x?q=1" in typed(sandbox, "kubectl logs green").stdout
    assert "X-Team: red" in typed(sandbox, f"curl -sI {GATEWAY}/app").stdout
    assert (curl(sandbox, f"{GATEWAY}/old?a"), curl(sandbox, f"{GATEWAY}/none")) == (
        f"301 https://{GATEWAY}/old?a",
        "500",
    )


def test_https_needs_its_secret_and_its_host():
    sandbox = shop(gateway(HTTP, HTTPS | {"hostname": "shop.test"}), route(to("blue")))
    call = f"--cacert ca.crt --resolve shop.test:443:{GATEWAY} https://shop.test"
    assert curl(sandbox, call) == "200 blue shop.test /"
    assert "unrecognized name" in typed(sandbox, f"curl -k https://{GATEWAY}").stderr
    typed(sandbox, "kubectl delete secret shop")
    status = status_of(sandbox, proxies.GATEWAY, "edge")
    assert reasons(status)["Accepted"] == "ListenersNotValid"
    assert reasons(status["listeners"][1])["ResolvedRefs"] == "InvalidCertificateRef"
    assert typed(sandbox, f"curl {call}").status == 7


def test_the_controller_does_not_read_a_kind_whose_schema_was_changed():
    loose = '{"type": "object", "x-kubernetes-preserve-unknown-fields": true}'
    patch = f'[{{"op": "replace", "path": "/spec/versions/0/schema/openAPIV3Schema", "value": {loose}}}]'
    change = f"kubectl patch crd httproutes.{proxies.GROUP} --type=json -p '{patch}'"
    assert curl(shop(gateway(), change, route(7)), GATEWAY) == "404"
