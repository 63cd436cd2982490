"""Every recorded case must still be answered as the real cluster answered it."""

import io
import json
from pathlib import Path

import pytest

from playground.sandbox.replay import replay
from tests.conformance.reference import transcript

CASES = Path(__file__).with_name("cases")


@pytest.mark.parametrize("case", transcript.find([CASES]), ids=lambda case: str(case.path.relative_to(CASES)))
def test_the_playground_answers_as_recorded(case, caplog):
    answer = io.StringIO()
    replay(io.StringIO(case.request), answer)
    for step, result in zip(case.steps, json.loads(answer.getvalue()), strict=True):
        if not step.unstable:
            ours = transcript.comparable(transcript.Result(**result), step, case)
            assert ours == transcript.comparable(step.result, step, case), step.command
    assert not caplog.records
