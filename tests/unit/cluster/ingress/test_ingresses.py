"""The controller gives an Ingress its address, and routes requests by its rules and annotations."""

from collections import Counter

import pytest

from playground.cluster.cluster import Cluster
from playground.cluster.install.ingress import install_load_balancers
from playground.course.running.start import start_sandbox
from playground.sandbox.sandbox import Sandbox
from tests.support.course import LESSONS
from tests.support.routing import INGRESS, applied, curl, ingress, shop, typed

ADDRESS = "kubectl get ingress a -o jsonpath='{.status.loadBalancer.ingress[0].ip}'"
TLS = f"--resolve shop.test:443:{INGRESS} https://shop.test/"


def get(sandbox, place, more=""):
    host, _, path = place.partition("/")
    return curl(sandbox, f"-H 'Host: {host}' '{INGRESS}/{path}' {more}")


def test_the_classes_cost_no_storage_and_only_the_free_sandbox_has_them():
    classes = "kubectl get ingressclass,gatewayclass -o name"
    sandbox = start_sandbox(None, seed=1, now_ms=0)
    assert not {"IngressClass", "CustomResourceDefinition"} & sandbox.cluster.dump()[0]["objects"].keys()
    assert typed(Sandbox.load(sandbox.dump()), classes).stdout.count("/nginx\n") == 2
    assert typed(Sandbox.new(Cluster.new(system_pods=True)), "kubectl get ingressclass,crd -o name").stdout == ""


@pytest.mark.parametrize("is_asked", [False, True])
def test_a_lesson_can_ask_for_the_controller_and_for_load_balancers(is_asked):
    lesson = LESSONS["first-steps"]
    cluster = lesson.cluster.model_copy(update={"ingress": is_asked, "load_balancers": is_asked})
    sandbox = start_sandbox(lesson.model_copy(update={"cluster": cluster}), seed=1, now_ms=0)
    typed(sandbox, f"{ingress('a', '/=a:80')}; kubectl create service loadbalancer a --tcp=80")
    assert typed(sandbox, ADDRESS).stdout == INGRESS * is_asked
    assert ("10.0.102.1" if is_asked else "<pending>") in typed(sandbox, "kubectl get service a").stdout


def test_an_ingress_has_an_address_while_its_class_is_the_controllers():
    sandbox = shop("kubectl create ingress a --rule='/*=blue:80'")
    assert (typed(sandbox, ADDRESS).stdout, get(sandbox, "x/")) == ("", "404")
    typed(sandbox, """kubectl patch ingress a -p '{"spec": {"ingressClassName": "nginx"}}'""")
    assert (typed(sandbox, ADDRESS).stdout, get(sandbox, "x/")) == (INGRESS, "200 blue x /")
    typed(sandbox, "kubectl delete ingressclass nginx")
    assert (typed(sandbox, ADDRESS).stdout, get(sandbox, "x/")) == ("", "404")


def test_hosts_and_paths():
    rules = ("shop.test/api*=blue:80", "shop.test/api=green:80", "shop.test/api/v2*=green:80", "*.shop.test/*=blue:80")
    sandbox = shop(ingress("a", *rules, "gone.test/*=gone:80", "port.test/*=blue:81"))
    expected = {
        "shop.test/api/v1?a=b": "200 blue shop.test /api/v1?a=b",
        "Shop.test:80/api": "200 green Shop.test:80 /api",
        "shop.test/api/v2/x": "200 green shop.test /api/v2/x",
        "shop.test/apis": "404",
        "a.shop.test/x": "200 blue a.shop.test /x",
        "a.b.shop.test/x": "404",
        "gone.test/": "503",
        "port.test/": "503",
    }
    assert {place: get(sandbox, place) for place in expected} == expected
    typed(sandbox, ingress("rest", more="--default-backend=green:80"))
    assert get(sandbox, "other.test/x") == "200 green other.test /x"
    typed(sandbox, f"kubectl delete pod green; echo '{INGRESS} a.shop.test' | sudo tee -a /etc/hosts")
    assert (get(sandbox, "other.test/x"), curl(sandbox, "a.shop.test")) == ("503", "200 blue a.shop.test /")


@pytest.mark.parametrize(
    ("rule", "annotations", "path", "answer"),
    [
        ("/app*", {"rewrite_target": "/"}, "app/x?q=1", "200 blue x /?q=1"),
        ("/app(/|$)(.*)*", {"rewrite_target": "/$2"}, "APP/x/y", "200 blue x /x/y"),
        ("/app(/|$)(.*)*", {"rewrite_target": "/$2"}, "apple", "404"),
        ("/v[0-9]+*", {"use_regex": "true"}, "v12/a", "200 blue x /v12/a"),
        ("/((*", {"use_regex": "true"}, "a", "404"),
        ("/*", {"app_root": "/home"}, "", "302 http://x/home"),
        ("/*", {"permanent_redirect": "http://y$request_uri"}, "a", "301 http://y/a"),
        ("/*", {"force_ssl_redirect": "true"}, "a", "308 https://x/a"),
        ("/*", {"upstream_vhost": "inner"}, "", "200 blue inner /"),
        ("/*", {"whitelist_source_range": "192.168.0.0/16"}, "", "403"),
        ("/*", {"backend_protocol": "HTTPS"}, "", "502"),
        ("/*", {"auth_type": "basic"}, "", "501"),
    ],
)
def test_annotations(rule, annotations, path, answer):
    assert get(shop(ingress("a", f"{rule}=blue:80", **annotations)), f"x/{path}") == answer


def test_a_canary_takes_its_header_and_its_share():
    canary = ingress("b", "/*=green:80", canary="true", canary_weight=25, canary_by_header="X-Canary")
    sandbox = shop(ingress("a", "/*=blue:80"), canary)
    assert [get(sandbox, "x/", f"-H 'X-Canary: {it}'").split()[1] for it in ("always", "never")] == ["green", "blue"]
    counts = Counter(typed(sandbox, f"for n in $(seq 60); do curl -s {INGRESS}; done").stdout.split())
    assert counts["green"] + counts["blue"] == 60
    assert 5 < counts["green"] < 25


def test_a_cookie_is_set_once():
    sandbox = shop(ingress("a", "/*=blue:80", affinity="cookie", session_cookie_name="route"))
    cookie = typed(sandbox, f"curl -si {INGRESS}").stdout.partition("Set-Cookie: ")[2].partition(";")[0]
    assert cookie.startswith("route=")
    assert "Set-Cookie" not in typed(sandbox, f"curl -si -H 'Cookie: {cookie}' {INGRESS}").stdout


def test_tls():
    sandbox = shop(ingress("a", "shop.test/*=blue:80,tls=shop"))
    assert get(sandbox, "shop.test/a") == "308 https://shop.test/a"
    assert curl(sandbox, f"--cacert ca.crt {TLS}") == "200 blue shop.test /"
    assert typed(sandbox, f"curl {TLS}").status == 60
    assert curl(sandbox, f"{INGRESS}:443") == "400"
    typed(sandbox, "kubectl delete secret shop")
    assert "Fake Certificate" in typed(sandbox, f"curl -kv {TLS}").stderr


def test_a_policy_sees_the_controllers_address():
    def policy(cidr):
        spec = {"podSelector": {}, "ingress": [{"from": [{"ipBlock": {"cidr": cidr}}]}]}
        return applied("NetworkPolicy", "only", spec, version="networking.k8s.io/v1")

    sandbox = shop(ingress("a", "/*=blue:80"), policy("10.0.0.0/24"))
    assert get(sandbox, "x/") == "504"
    typed(sandbox, policy(f"{INGRESS}/32"))
    assert get(sandbox, "x/") == "200 blue x /"


def test_a_load_balancers_address_leads_to_its_pods_from_its_source_ranges():
    sandbox = shop()
    install_load_balancers(sandbox.cluster.manager)
    sandbox = Sandbox.load(sandbox.dump())
    typed(sandbox, """kubectl patch service blue green -p '{"spec": {"type": "LoadBalancer"}}'""")
    assert curl(sandbox, "10.0.102.2") == "200 green 10.0.102.2 /"
    typed(sandbox, """kubectl patch service green -p '{"spec": {"loadBalancerSourceRanges": ["192.168.0.0/16"]}}'""")
    assert typed(sandbox, "curl -m 1 10.0.102.2").status == 28
