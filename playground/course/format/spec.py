"""The schemas of `lesson.yaml` and `course.yaml`."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, Field, WithJsonSchema, model_validator

from playground.cluster.cluster import DEFAULT_NODES
from playground.course.format.charts import RepositoryChart
from playground.course.format.images import Image
from playground.course.format.urls import Url
from playground.course.format.ways import Fair
from playground.course.goals.condition import Condition
from playground.course.goals.throughout import Invariant
from playground.course.problems import suggest
from playground.course.values import Filled, Model, Name, OneOrMany, Strings, shaped
from playground.limits import DEFAULT_LIMITS

FORMAT_VERSION = 1
Language = Literal["en", "de", "es", "ja", "ko", "ru"]
LANGUAGES: tuple[Language, ...] = get_args(Language)


def _supported(version: int) -> int:
    if version != FORMAT_VERSION:
        raise ValueError(f"This playground reads format {FORMAT_VERSION}. Write that, or upgrade the playground.")
    return version


def _refuse_repeats(names: Iterable[str], what: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f'The {what} "{name}" stands {count} times. Keep one, or rename the others.')


Version = Annotated[int, AfterValidator(_supported), WithJsonSchema({"enum": [FORMAT_VERSION, str(FORMAT_VERSION)]})]
DocsLink = Annotated[
    str,
    shaped(r"https://\S{1,2000}", "Give an address that starts with https://"),
    WithJsonSchema({"type": "string", "pattern": "^https://"}),
]
FileName = Annotated[str, shaped(r"(\w[\w.-]{0,99}/){0,8}\w[\w.-]{0,99}", "Use a path like pod.yaml or app/pod.yaml.")]


class ShownCommand(Model):
    """A command with a Run button, and what it must do."""

    run: Filled
    exit: int = Field(default=0, ge=0, le=255)
    prints: Strings = []
    omits: Strings = []

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"run": value} if isinstance(value, str) else value


class Goal(Condition):
    id: Name
    after_recreating: bool = False
    """It must still hold on copies in which the pods are created again, under other seeds."""
    after_draining: Strings = []
    """It must still hold on a copy in which one of these nodes is drained, for each of them."""
    lasting: bool = False
    """It must still hold on a copy a quarter of an hour later, with no failure merely put off."""
    throughout: list[Invariant] = []
    """Once one of these holds, it must hold at every write until the step is finished."""
    also: list[Condition] = []

    @property
    def conditions(self) -> list[Condition]:
        return [self, *self.also]

    def is_about_nothing(self) -> bool:
        return super().is_about_nothing() and not (self.throughout or self.also)


class Prediction(Model):
    choices: dict[Name, Filled] = Field(min_length=2)
    """For each, a text that the output would hold if it were right."""
    answer: Name
    probe: Filled | None = None
    """Run on a copy after the step's commands. Without it, their own output decides."""

    @model_validator(mode="after")
    def _answer_is_a_choice(self) -> Self:
        if self.answer not in self.choices:
            raise ValueError(f'The answer "{self.answer}" is not a choice. {suggest(self.answer, self.choices)}')
        return self


class WrongAttempt(Model):
    """A likely mistake: commands that make it, and how to tell it from the cluster."""

    id: Name
    run: Annotated[Strings, Field(min_length=1)]
    when: list[Condition] = Field(min_length=1)


class Step(Model):
    id: Name
    prediction: Prediction | None = None
    commands: dict[Name, ShownCommand] = {}
    goals: list[Goal] = []
    solution: Strings = []
    other_solution: Strings = []
    """Never shown. It proves that the goals accept more than one way."""
    wrong: list[WrongAttempt] = []
    fair: Annotated[list[Fair], OneOrMany] = []
    """What a learner may do to solve the task, although no solution does."""

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        _refuse_repeats((goal.id for goal in self.goals), "goal")
        _refuse_repeats((attempt.id for attempt in self.wrong), "wrong attempt")
        if (self.wrong or self.other_solution) and not self.solution:
            raise ValueError('Only a task has "wrong" and "other_solution". Add its "solution", or remove them.')
        if self.fair and not self.solution:
            raise ValueError('Only a task has "fair". Add its "solution", or remove it.')
        if self.solution and not self.goals:
            raise ValueError('The step has a solution but no goals. Add "goals", or remove "solution".')
        return self


class ClusterSpec(Model):
    nodes: list[Name] = Field(default=list(DEFAULT_NODES), min_length=1, max_length=DEFAULT_LIMITS.nodes)
    setup: Strings = []
    ingress: bool = False
    load_balancers: bool = False
    spare: Annotated[list[Name], OneOrMany] = []
    """Machines that have the packages and are in no cluster, for `kubeadm join`."""
    bare: bool = False
    """Whether the nodes' machines begin without a cluster, for `kubeadm init`."""

    @model_validator(mode="after")
    def _nodes_differ(self) -> Self:
        _refuse_repeats(self.nodes, "node")
        _refuse_repeats([*self.nodes, *self.spare], "machine")
        if len(self.nodes) + len(self.spare) > DEFAULT_LIMITS.nodes:
            raise ValueError(f"A sandbox has at most {DEFAULT_LIMITS.nodes} machines. Remove some.")
        return self


class LessonSpec(Model):
    format: Version
    minutes: int = Field(ge=1, le=10_000)
    docs: DocsLink | None = None
    challenge: bool = False
    fixes: bool = True
    """Whether the learner is shown what would get a Pending pod placed."""
    cluster: ClusterSpec = ClusterSpec()
    images: list[Image] = []
    charts: list[RepositoryChart] = Field(default=[], max_length=10)
    urls: dict[Url, str] = Field(default={}, max_length=100)
    files: dict[FileName, str] = Field(default={}, max_length=100)
    steps: list[Step] = Field(min_length=1, max_length=100)

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        _refuse_repeats((step.id for step in self.steps), "step")
        if self.challenge and (len(self.steps) > 1 or not self.steps[0].solution):
            raise ValueError('A challenge is one step, with "goals" and a "solution". Merge the steps into one task.')
        for name in self.files:
            if any(other.startswith(f"{name}/") for other in self.files):
                raise ValueError(f'"{name}" is both a file and a folder. Rename one.')
        return self


class SectionSpec(Model):
    id: Name
    titles: dict[Language, Filled] = Field(min_length=1)
    lessons: list[Name] = Field(min_length=1)


class CourseSpec(Model):
    format: Version
    sections: list[SectionSpec] = Field(min_length=1)

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        _refuse_repeats((section.id for section in self.sections), "section")
        _refuse_repeats((slug for section in self.sections for slug in section.lessons), "lesson")
        return self
