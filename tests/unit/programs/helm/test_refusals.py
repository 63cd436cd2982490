import base64
import gzip
import io
import tarfile

import pytest

CHART = {"c/Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n"}
DOUBLED = "{{ $x := list 1 }}{{ range 60 }}{{ $x = list $x $x }}{{ end }}"
GREEDY = {
    "a loop": ("{{ range 100000000000 }}{{ until 9999 | len }}{{ end }}", "600000 steps"),
    "a template that includes itself": (
        '{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}',
        "50 templates",
    ),
    "tpl that calls itself": ('{{ $t := "{{ tpl . . }}" }}{{ tpl $t $t }}', "50 templates"),
    "repeat": ('{{ repeat 2000000000 "ab" }}', "bytes of text"),
    "indent": ('{{ nindent 2000000000 "a" }}', "bytes of text"),
    "printf": ('{{ printf "%2000000000d" 1 }}', "bytes of text"),
    "a text that doubles": ('{{ $x := "a" }}{{ range 99 }}{{ $x = print $x $x }}{{ end }}', "bytes of text"),
    "a long list": ("{{ until 2000000000 }}", "600000 steps"),
    "random text": ("{{ randAlphaNum 2000000000 }}", "600000 steps"),
    "a list that doubles": (DOUBLED + "{{ toYaml $x }}", "limit of"),
    "a map that holds itself": ('{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ $d }}', "levels of nesting"),
}


def archive(name, content):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for path, data in {"c/Chart.yaml": CHART["c/Chart.yaml"].encode(), name: content}.items():
            member = tarfile.TarInfo(path)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return base64.b64encode(gzip.compress(buffer.getvalue())).decode()


@pytest.mark.parametrize(("template", "limit"), GREEDY.values(), ids=GREEDY)
def test_a_greedy_template_is_refused(new_learner, template, limit):
    printed = new_learner(files=CHART | {"c/templates/a.yaml": template}).out("helm template c")
    assert printed.startswith("Error: exceeded the playground's limit of")
    assert limit in printed


@pytest.mark.parametrize(
    ("name", "size", "problem"),
    [("c/zeros", 9_000_000, "bytes in an unpacked chart"), ("c/../../x", 1, "illegally references parent directory")],
)
def test_a_bad_archive_is_refused(new_learner, name, size, problem):
    learner = new_learner(files={"c.b64": archive(name, bytes(size))})
    assert problem in learner.out("base64 -d c.b64 > c.tgz; helm template c.tgz")


def test_no_path_leads_to_the_host(new_learner, tmp_path):
    secret = tmp_path / "values.yaml"
    secret.write_text("a: host\n")
    files = {
        "c/templates/a.yaml": f'a: "{{{{ .Files.Get "{secret}" }}}}"',
        "k/kustomization.yaml": f"resources: [{secret}]",
    }
    learner = new_learner(files=CHART | files)
    assert learner.out("helm template c").endswith('a: ""\n')
    assert learner.out(f"helm template c -f {secret}") == f"Error: open {secret}: no such file or directory\n"
    assert "no such file" in learner.out("kubectl kustomize k --load-restrictor LoadRestrictionsNone")
    learner.out(f"""echo '{{"$ref": "file://{secret}"}}' > c/values.schema.json""")
    assert "is not simulated here" in learner.out("helm template c")


def test_a_template_cannot_reach_python(new_learner):
    learner = new_learner(files=CHART | {"c/templates/a.yaml": "{{ .Capabilities.__class__ }}"})
    assert "can't evaluate field __class__" in learner.out("helm template c")


def test_a_kustomization_that_includes_itself_or_multiplies_is_refused(new_learner):
    files = {"a/kustomization.yaml": "resources: [../b]", "b/kustomization.yaml": "resources: [../a]"}
    files |= {f"d{at}/kustomization.yaml": f"resources: [../d{at + 1}, ../d{at + 1}]" for at in range(20)}
    learner = new_learner(files=files | {"d20/kustomization.yaml": "resources: []"})
    assert "cycle detected" in learner.out("kubectl kustomize a")
    assert "limit of 200 kustomizations" in learner.out("kubectl kustomize d0")
