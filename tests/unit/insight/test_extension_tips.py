import pytest

from playground.cluster.cluster import Cluster
from playground.insight.tips import with_tips
from playground.sandbox.sandbox import Sandbox
from tests.conformance.reference import transcript
from tests.support.paths import CASES


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("server-side-conflict-on-replicas", ["Somebody else has set"]),
        ("crd-cel-rules-and-cost", ["`maxItems`", "The rule reads"]),
        (
            "crd-prunes-free-form-map",
            ["defines `%(kind)s` yet", "is named by", "keeps only the fields", "--type=merge"],
        ),
        ("crd-status-and-scale", ["under `subresources`"]),
        ("admission-policy-with-parameters", ["An admission policy refused"]),
    ],
)
def test_the_recorded_mistakes_get_tips(case, expected):
    sandbox, tips = Sandbox.new(Cluster.new()), ""
    for step in transcript.find([CASES / "extensions" / f"{case}.txt"])[0].steps:
        outcome = with_tips(sandbox, sandbox.run_script(step.command))
        tips += "".join(chunk.text for chunk in outcome.chunks if chunk.stream == "tip")
    assert [text for text in expected if text not in tips] == []
