"""What fuzzing found. Where Kubernetes has a rule, the expected answer is that of a real 1.34 control plane."""

import json

import pytest

from playground.cluster.cluster import Cluster
from playground.sandbox.sandbox import Sandbox

SETUP = """kubectl create configmap one --from-literal=a=1; kubectl label configmap one n=5
kubectl patch configmap one -p '{"metadata": {"finalizers": ["x/y", "x/z"]}}'"""
FINALIZERS = "/metadata/finalizers"


def select(selector, flag="-l"):
    return f"kubectl get configmaps -o name {flag} '{selector}'"


def quantity(text):
    return f"kubectl create quota q --dry-run=client -o jsonpath='{{.spec.hard}}' --hard=cpu={text}"


def patch(patch_type, body):
    shown = "-o jsonpath='{.data}{.metadata.finalizers}'"
    return f"kubectl patch configmap one --type={patch_type} -p '{json.dumps(body)}' {shown}"


def operation(name, path, source=None, **rest):
    return patch("json", [{"op": name, "path": path, **({} if source is None else {"from": source}), **rest}])


FINDINGS = {
    "a set may not end in a pair of commas": (select("a notin (,,)"), "found ')', expected: ',', or identifier"),
    "kubectl trims a label selector": (select(" ,n "), 'label selector ",n"'),
    "kubectl trims a field selector": (select(" =one", "--field-selector"), '"" is not a known field selector'),
    "a compared number must fit 64 bits": (select("n<9223372036854775808"), "the value must be an integer"),
    "a binary quantity keeps a spelling that looks canonical": (quantity("+001Mi"), '"+001Mi"'),
    "a quantity of 19 digits does not keep its spelling": (quantity("9" * 19 + "e0"), f'"{"9" * 19}"'),
    "a large unit needs a number": (quantity(".Ei"), "unable to parse numeric part of quantity"),
    "text after a quoted item is pointed at": (
        """kubectl create deployment a --image='"" a'""",
        'column 2: extraneous or missing " in quoted-field',
    ),
    "an index may be padded": (operation("remove", f"{FINALIZERS}/01"), '["x/y"]'),
    "an index may be signed": (operation("add", f"{FINALIZERS}/+1", value="x/z"), '["x/y","x/z","x/z"]'),
    "a move counts back after taking its item out": (
        operation("move", f"{FINALIZERS}/-1", f"{FINALIZERS}/+1"),
        '["x/y","x/z"]',
    ),
    "a missing key tests as null": (operation("test", "/data/a~1b", value=None), '{"a":"1"}'),
    "a missing key is copied as null": (operation("copy", "/data/a", "/"), '{"a":""}'),
    "a lone tilde is part of a key": (operation("move", "/data/~", "/data/a"), 'data[~]: Invalid value: "~"'),
    "the whole object can be replaced": (operation("replace", "", value={"a": "1"}), "was undeterminab"),
    "the whole object cannot be copied": (operation("copy", "/data/~", ""), "the server rejected our request"),
    "an order needs its list's name": (
        patch("strategic", {"metadata": {"$setElementOrder": ["x/z"]}}),
        "invalid patch format of setElementOrder list",
    ),
    "an order must be a list": (
        patch("strategic", {"metadata": {"$setElementOrder/finalizers": "x"}}),
        "expected a []interface {}, but received a string",
    ),
    "a deletion needs its list's name": (
        patch("strategic", {"metadata": {"$deleteFromPrimitiveList": {"$patch": "delete"}}}),
        "invalid patch format of primitive list",
    ),
    "a directive that is a list": (patch("strategic", {"data": {"$patch": ["a/b"]}}), "unknown patch type: [a/b] in"),
    "a directive that is a number": (patch("strategic", {"data": {"$patch": 1}}), "type: %!s(int64=1) in"),
    "a directive that is null": (patch("strategic", {"data": {"$patch": None}}), "type: %!s(<nil>) in"),
    "an error shows a patch without its null fields": (
        patch("strategic", {"data": {"a": {"a": None}}}),
        '"map[data:map[a:map[]]]"',
    ),
    "a null in a list is kept": (patch("strategic", {"data": [None]}), '"map[data:[<nil>]]"'),
}


@pytest.mark.parametrize(("command", "answer"), FINDINGS.values(), ids=FINDINGS)
def test_an_odd_input_is_answered_as_kubernetes_answers_it(command, answer):
    sandbox = Sandbox.new(Cluster.new())
    sandbox.run_script(SETUP)
    outcome = sandbox.run_script(command)
    assert answer in outcome.stdout + outcome.stderr
