import pytest
from pydantic import ValidationError

from playground.course.format.charts import RepositoryChart, served_files

ADD = "helm repo add playground https://charts.playground.test"


def test_a_chart_is_found_installed_and_tested(new_learner):
    learner = new_learner(runs_containers=True)
    found = learner.out(ADD, "helm search repo nginx --versions | cut -f1-3")
    assert found.split()[6::3] == ["1.2.0", "1.1.0", "1.0.0"]
    assert "STATUS: deployed" in learner.out("helm install shop playground/web --version 1.0.0 --set message=Hi --wait")
    assert learner.out("helm test shop --logs").endswith("POD LOGS: shop-web-test\nHi\n\n")
    learner.out("helm upgrade shop playground/web")
    assert learner.out("kubectl get deploy shop-web -o jsonpath='{..image}'") == "nginx:1.29"


def test_a_dependency_is_locked_to_the_newest_match(new_learner):
    dependency = "{name: cache, version: <1.0.0, repository: '@playground'}"
    learner = new_learner(
        files={"c/Chart.yaml": f"apiVersion: v2\nname: c\nversion: 1.0.0\ndependencies: [{dependency}]"}
    )
    assert learner.out(ADD, "helm dependency update c", "ls c/charts") == "cache-0.9.0.tgz\n"
    assert 'image: "redis:7.2"' in learner.out("rm -r c/charts; helm dependency build c; helm template c")


def test_a_published_version_is_seen_only_after_an_update(new_learner):
    learner = new_learner()
    learner.out(ADD, "helm pull playground/web --untar")
    learner.out("helm package web --version 2.0.0 -d ~/.local/share/chart-repositories/charts.playground.test")
    assert learner.out("helm show chart playground/web | grep ^version") == "version: 1.2.0\n"
    assert learner.out("helm repo update", "helm show chart playground/web | grep ^version") == "version: 2.0.0\n"


def test_a_lesson_serves_charts_at_an_address_of_its_own(new_learner):
    chart = RepositoryChart(repository="https://shop.test/charts", files={"Chart.yaml": "name: till\nversion: 3.0.0"})
    learner = new_learner(files=served_files([chart]))
    assert "shop/till\t3.0.0" in learner.out("helm repo add shop https://shop.test/charts", "helm search repo")
    with pytest.raises(ValidationError, match="version is required"):
        RepositoryChart(files={"Chart.yaml": "name: till"})


def test_another_address_is_refused_with_a_tip(new_learner):
    chunks = new_learner().do("helm repo add other https://other.test").chunks
    assert "the playground has no internet" in chunks[1].text
    assert ADD in chunks[-1].text


@pytest.mark.parametrize(
    ("line", "candidates"),
    [
        ("helm up", ["upgrade "]),
        ("helm get values ", ["shop "]),
        ("helm install x playground/ca", ["playground/cache "]),
        ("helm list --all", ["--all-namespaces "]),
    ],
)
def test_tab_completes(new_learner, line, candidates):
    learner = new_learner()
    learner.out(f"{ADD}; helm install shop playground/cache")
    assert learner.sandbox.complete(line).candidates == candidates
