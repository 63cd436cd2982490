"""A file of the terminal holds something."""

from collections.abc import Iterator
from typing import ClassVar, Self

from pydantic import Field, model_validator

from playground.course.goals.base import GoalType, Kinds
from playground.course.goals.verdict import Verdict, unmet
from playground.course.values import Filled, Model, Strings
from playground.messages import N_
from playground.sandbox.sandbox import Sandbox

NO_FILE = N_("there is no file `%(path)s`")
EMPTY = N_("the file `%(path)s` is empty")
OTHER_CONTENT = N_("the file `%(path)s` holds `%(content)s`")
INCOMPLETE = N_("something is missing from the file `%(path)s`")
SURPLUS = N_("the file `%(path)s` holds `%(content)s`, and must not")
NO_ANSWER = N_("the cluster has nothing to compare the file `%(path)s` with")


class Content(Model):
    path: Filled = Field(description="An absolute path, or one that starts at the home folder.")
    equals: str | None = Field(default=None, description="Its whole text. Space at the ends of lines is ignored.")
    equals_output: Filled | None = Field(default=None, description="A script that prints that text, on a copy.")
    any_order: bool = Field(default=False, description="true if the words may stand in any order and on any line.")
    holds: Strings = Field(default=[], description="Texts that must be in it. Any run of white space is one space.")
    omits: Strings = Field(default=[], description="Texts that must not be in it.")

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.equals is not None and self.equals_output:
            raise ValueError('Give "equals" or "equals_output", not both.')
        return self


class FileGoal(GoalType):
    kinds: ClassVar[Kinds] = ()
    rank = 2

    file: Content | None = Field(default=None, description="What a file must hold: {path: answer.txt, equals: node01}")

    def check_sandbox(self, sandbox: Sandbox, namespace: str) -> Iterator[Verdict]:
        file = self.file
        assert file
        try:
            text = as_text(sandbox.read_file(file.path.removeprefix("~/")))
        except OSError:
            yield unmet(NO_FILE, path=file.path)
            return
        if not text.strip() and (file.holds or file.equals_output or (file.equals or "").strip()):
            yield unmet(EMPTY, path=file.path)
        squeezed = " ".join(text.split())
        if any(" ".join(part.split()) not in squeezed for part in file.holds):
            yield unmet(INCOMPLETE, path=file.path)
        for part in file.omits:
            if " ".join(part.split()) in squeezed:
                yield unmet(SURPLUS, path=file.path, content=part)
        wanted = file.equals
        if file.equals_output:
            outcome = sandbox.try_script(file.equals_output)
            wanted = outcome.stdout
            if outcome.status or not wanted.strip():
                yield unmet(NO_ANSWER, path=file.path)
        if wanted is not None:
            is_same = sorted(text.split()) == sorted(wanted.split()) if file.any_order else is_same_text(text, wanted)
            if not is_same:
                yield unmet(OTHER_CONTENT, path=file.path, content=text.rstrip("\n"))


def as_text(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="replace")


def is_same_text(text: str, wanted: str) -> bool:
    """Ignores white space at the end of a line or a file, which editors and `echo` add unseen."""
    ours, theirs = ([line.rstrip() for line in each.rstrip().splitlines()] for each in (text, wanted))
    return ours == theirs
