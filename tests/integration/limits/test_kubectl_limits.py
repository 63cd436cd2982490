"""Manifests, templates and patches that are small to write and huge to work out."""

import json

import pytest

from playground.sandbox.inputs import Upload


def aliases(levels):
    return "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(levels))


def copy(source, path):
    return {"op": "copy", "from": source, "path": path}


CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
MANIFESTS = {
    "an alias bomb": (aliases(12), "excessive aliasing"),
    "aliases spread over documents": (
        f"{CONFIG_MAP}a: &a [{'1,' * 100}]\nb: [{'*a,' * 50}]\n---\n" * 2000,
        "250000 values in one file",
    ),
    "deep YAML in brackets": ("[" * 500_000, "64 levels of nesting"),
    "deep YAML in blocks": ("- " * 500_000, "64 levels of nesting"),
    "deep JSON": ('{"a":' * 200_000, "64 levels of nesting"),
    "wide JSON": ('{"a":[' + "1," * 500_000 + "1]}", "250000 values in one file"),
    "empty documents": ("#\n---\n" * 170_000, "250000 values in one file"),
}
TEMPLATES = {
    "a long range": ("go-template={{range 1000000000}}{{end}}", "limit 200000"),
    "a template that calls itself": (
        'go-template={{define "a"}}{{template "a"}}{{template "a"}}{{end}}{{template "a"}}',
        "limit 50",
    ),
    "a text that doubles": ('go-template={{$x := "a"}}{{range 40}}{{$x = print $x $x}}{{end}}', "1048576 bytes"),
    "texts that are thrown away": ("go-template={{range 100000}}{{$x := print $}}{{end}}", "8388608 bytes"),
    "a huge width": ('go-template={{printf "%2000000000d" 1}}', "1048576 bytes"),
    "deep parentheses": ("go-template={{" + "(" * 5000 + "1" + ")" * 5000 + "}}", "nesting limit"),
    "a mistake among many tabs": ("go-template={{len" + "\t" * 200_000 + "1}}", "error calling len"),
    "descents inside descents": ("jsonpath=" + "{range ..}" * 8 + "{end}" * 8, "1000000 values"),
    "unions that print nothing": (
        "jsonpath={range .items[" + "*," * 3000 + "*]}{range .status.conditions[" + "*," * 3000 + "*]}{end}{end}",
        "1000000 values",
    ),
    "a union that prints much": ("jsonpath={.items[" + "*," * 30_000 + "*]}", "16 MiB of output"),
}
PATCHES = {
    "copies that double": ([copy("/metadata", f"/metadata/a{n}") for n in range(40)], "may copy 3145728 bytes"),
    "copies that nest": (
        [{"op": "add", "path": "/a", "value": {}}, *(copy("/a", "/a" + "/a" * 2**n) for n in range(14))],
        "200 levels deep",
    ),
    "very many operations": ([copy("/kind", "/kind")] * 10_001, "operations in a JSON patch is 10000"),
}


@pytest.mark.parametrize(("text", "limit"), MANIFESTS.values(), ids=MANIFESTS)
def test_a_manifest_is_told_its_limit(learner, text, limit):
    learner.do(Upload("a.yaml", text.encode()))
    assert limit in learner.do("kubectl create --dry-run=client -f a.yaml").stderr
    assert learner.is_usable()


@pytest.mark.parametrize(("template", "limit"), TEMPLATES.values(), ids=TEMPLATES)
def test_a_template_is_told_its_limit(learner, template, limit):
    assert limit in learner.do(f"kubectl get nodes -o '{template}' > /dev/null").stderr
    assert learner.is_usable()


@pytest.mark.parametrize("target", ["node node01", "--local -f node.json"])
@pytest.mark.parametrize(("patch", "limit"), PATCHES.values(), ids=PATCHES)
def test_a_json_patch_is_told_its_limit(learner, patch, limit, target):
    learner.do("kubectl get node node01 -o json > node.json")
    learner.do(Upload("patch.json", json.dumps(patch).encode()))
    assert limit in learner.do(f"kubectl patch {target} --type=json --patch-file patch.json -o name").stderr
    assert learner.is_usable()


def test_a_diff_of_very_many_moved_lines_is_told_its_limit(learner):
    learner.do("seq 9000 > a; tac a > b; kubectl create configmap a --from-file=x=a")
    changed = "kubectl create configmap a --from-file=x=b --dry-run=client -o yaml"
    assert "1000 moved lines" in learner.do(f"{changed} | kubectl diff -f -").stderr


def test_a_patch_may_retain_very_many_keys(learner):
    keys = [f"a{number}" for number in range(40_000)]
    patch = {"data": {"$retainKeys": keys, **dict.fromkeys(keys, "")}}
    learner.do(Upload("patch.json", json.dumps(patch).encode()))
    learner.do("kubectl create configmap a --from-literal=old=1")
    assert learner.out("kubectl patch configmap a --patch-file patch.json") == "configmap/a patched\n"
