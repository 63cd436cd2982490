"""A shell script must succeed."""

from collections.abc import Iterator
from typing import ClassVar

from pydantic import Field

from playground.course.goals.base import GoalType, Kinds
from playground.course.goals.verdict import VERBATIM, Verdict
from playground.course.values import Filled
from playground.sandbox.sandbox import Sandbox

_LONGEST_FINDING = 120


class ScriptGoal(GoalType):
    kinds: ClassVar[Kinds] = ()
    rank = 3

    script: Filled | None = Field(
        default=None, description="A shell script that must exit with 0, on a copy. Word its finding with ::unmet."
    )

    def check_sandbox(self, sandbox: Sandbox, namespace: str) -> Iterator[Verdict]:
        assert self.script
        outcome = sandbox.try_script(self.script)
        if outcome.status:
            # Unless the script writes there itself, stderr holds its commands' errors, which the learner never ran.
            said = outcome.stdout.strip() or (outcome.stderr.strip() if ">&2" in self.script else "")
            line = said.partition("\n")[0][:_LONGEST_FINDING]
            yield Verdict(False, VERBATIM if line else "", {"what": line} if line else {}, is_vague=True)
