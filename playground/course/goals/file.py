"""A file on a machine holds something."""

import posixpath
from collections.abc import Iterator
from typing import ClassVar, Self

from pydantic import Field, model_validator

from playground.course.goals.base import GoalType, Kinds
from playground.course.goals.machine import NO_MACHINE
from playground.course.goals.verdict import Verdict, unmet
from playground.course.values import Filled, Model, Name, Strings
from playground.host.users import HOME
from playground.messages import N_
from playground.sandbox.sandbox import Sandbox

NO_FILE = N_("there is no file `%(path)s`")
STILL_THERE = N_("the file `%(path)s` still exists")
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
    machine: Name | None = Field(default=None, description="The machine that it is on. By default the terminal's.")
    absent: bool = Field(default=False, description="true if there must be no such file.")

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.equals is not None and self.equals_output:
            raise ValueError('Give "equals" or "equals_output", not both.')
        if self.absent and (self.equals is not None or self.equals_output or self.holds or self.omits):
            raise ValueError('A file that is "absent" has no content. Give only its "path" and "machine".')
        return self


class FileGoal(GoalType):
    kinds: ClassVar[Kinds] = ()
    rank = 2

    file: Content | None = Field(default=None, description="What a file must hold: {path: answer.txt, equals: node01}")

    def check_sandbox(self, sandbox: Sandbox, namespace: str) -> Iterator[Verdict]:
        file = self.file
        assert file
        if file.machine and file.machine not in sandbox.cluster.machines:
            yield unmet(NO_MACHINE, machine=file.machine)
            return
        content, path = _read(file, sandbox), f"{file.machine}:{file.path}" if file.machine else file.path
        if (content is None) != file.absent:
            yield unmet(STILL_THERE if file.absent else NO_FILE, path=path)
        if content is None:
            return
        text = as_text(content)
        if not text.strip() and (file.holds or file.equals_output or (file.equals or "").strip()):
            yield unmet(EMPTY, path=path)
        squeezed = " ".join(text.split())
        if any(" ".join(part.split()) not in squeezed for part in file.holds):
            yield unmet(INCOMPLETE, path=path)
        for part in file.omits:
            if " ".join(part.split()) in squeezed:
                yield unmet(SURPLUS, path=path, content=part)
        wanted = file.equals
        if file.equals_output:
            outcome = sandbox.try_script(file.equals_output)
            wanted = outcome.stdout
            if outcome.status or not wanted.strip():
                yield unmet(NO_ANSWER, path=path)
        if wanted is not None:
            is_same = sorted(text.split()) == sorted(wanted.split()) if file.any_order else is_same_text(text, wanted)
            if not is_same:
                yield unmet(OTHER_CONTENT, path=path, content=text.rstrip("\n"))


def _read(file: Content, sandbox: Sandbox) -> bytes | None:
    path = file.path.removeprefix("~/")
    if file.machine:
        return sandbox.cluster.machines[file.machine].read(posixpath.join(HOME, path))
    try:
        return sandbox.read_file(path)
    except OSError:
        return None


def as_text(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="replace")


def is_same_text(text: str, wanted: str) -> bool:
    """Ignores white space at the end of a line or a file, which editors and `echo` add unseen."""
    ours, theirs = ([line.rstrip() for line in each.rstrip().splitlines()] for each in (text, wanted))
    return ours == theirs
