import pytest

from playground.course.format.bundle import load_files
from playground.course.problems import LessonError
from playground.engine.starts import SharedStarts
from playground.sandbox.inputs import Line
from playground.sandbox.sandbox import Sandbox
from tests.support.speed import unhurried_limits

URL = "https://example.com/app/map.yaml"
MAP = "{apiVersion: v1, kind: ConfigMap, metadata: {name: far}}"


def lesson_with(url):
    spec = f"format: 1\nminutes: 1\nurls:\n  {url}: '{MAP}'\nsteps: [{{id: one}}]\n"
    return load_files("far", {"lesson.yaml": spec.encode(), "en.md": b"# Far\n\nFiles.\n\n## One {#one}\n\nRead.\n"})


def test_a_declared_file_is_found_and_no_other():
    limits = unhurried_limits()
    start = SharedStarts().copy(lesson_with(URL), seed=0, now_ms=1_767_225_600_000, limits=limits)
    sandbox = Sandbox.load(start.live.sandbox.dump(), limits)

    def run(line):
        return sandbox.run(sandbox.cluster.now_ms, Line(line), line)

    assert run(f"kubectl apply -f {URL}").stdout == "configmap/far created\n"
    assert run(f"kubectl get -f {URL} -o name").stdout == "configmap/far\n"
    assert "deleted" in run(f"kubectl delete -f {URL}").stdout
    assert run(f"curl -fsSL {URL}; wget -qO- {URL}").stdout == MAP * 2
    assert run(f"kubectl run p --image=nginx >/dev/null; sleep 5; kubectl exec p -- curl -s {URL}").stdout == MAP
    assert "from the internet is not simulated" in run(f"kubectl create -f {URL}.old").stderr
    assert [run(f"curl -sf {it}").status for it in (f"{URL}.old", "https://example.org/")] == [22, 6]


def test_an_address_with_a_port_is_refused():
    with pytest.raises(LessonError, match="without a port"):
        lesson_with("https://example.com:8443/a.yaml")
