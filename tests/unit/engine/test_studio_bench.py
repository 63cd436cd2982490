from playground.course.running.start import start_sandbox
from playground.engine.studio.specs import DraftSpec

CHART = {
    "Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
    "templates/map.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: from-chart}}\n",
}
URL = "https://example.com/note.txt"


def test_a_bench_has_the_charts_and_addresses_of_its_draft():
    draft = {"format": 1, "minutes": 1, "charts": [{"files": CHART}], "urls": {URL: "hello"}, "steps": [{"id": "one"}]}
    sandbox = start_sandbox(DraftSpec.model_validate(draft).bench("draft"), seed=0, now_ms=1_767_225_600_000)
    assert sandbox.run_script(f"curl -s {URL}").stdout == "hello"
    sandbox.run_script("helm repo add own https://charts.playground.test; helm install shop own/shop")
    assert sandbox.run_script("kubectl get configmap from-chart -o name").stdout == "configmap/from-chart\n"
