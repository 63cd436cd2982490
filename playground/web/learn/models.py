"""What is stored of a learner's work. `docs/stored-format.md` describes the format."""

import time
import uuid
from functools import cached_property, lru_cache
from typing import Self

from django.conf import settings
from django.db import models

from playground.course.format.lesson import Lesson

MAX_CATCH_UP_MS = 60 * 60 * 1000
NOTE_CLOCK_EVERY_MS = 10 * 60 * 1000
"""Well below `MAX_CATCH_UP_MS`, so that the clock of an open page never meets that limit."""


def wall_clock_ms() -> int:
    return time.time_ns() // 1_000_000


class Learner(models.Model):
    """The owner of some attempts. A browser session holds its id, until it belongs to an account."""

    id = models.UUIDField(primary_key=True)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="learner")
    created_at = models.DateTimeField(auto_now_add=True)


class LessonVersion(models.Model):
    """A lesson as it once stood, so that editing it never breaks an attempt under way."""

    digest = models.CharField(primary_key=True, max_length=64)
    content = models.TextField()


@lru_cache(maxsize=256)
def stored_lesson(digest: str) -> Lesson:
    return Lesson.model_validate_json(LessonVersion.objects.get(digest=digest).content)


class Purpose(models.TextChoices):
    LESSON = "lesson"
    SANDBOX = "sandbox"
    BENCH = "bench"
    """An author's own sandbox for a draft."""


class Attempt(models.Model):
    """One learner's sandbox, with its clock and their progress. `access.offer` gives its terms."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    learner = models.ForeignKey(Learner, models.CASCADE)
    purpose = models.CharField(max_length=20, choices=Purpose)
    slug = models.SlugField(max_length=100, blank=True, db_index=False)
    number = models.PositiveIntegerField(default=1, help_text="Of several attempts at one slug, the highest is in use.")
    lesson_version = models.ForeignKey(LessonVersion, models.PROTECT, null=True)

    version = models.PositiveBigIntegerField(default=0, help_text="Rises with each save, for the optimistic check.")
    start_version = models.PositiveBigIntegerField(default=0, help_text="The version at the start or the last reset.")
    stamp = models.UUIDField(help_text="Names the saved state in the workers' caches.")

    start_ms = models.BigIntegerField(help_text="Virtual time at the start or the last reset.")
    clock_ms = models.BigIntegerField(help_text="Virtual time at the anchor.")
    anchor_ms = models.BigIntegerField(null=True, help_text="Wall-clock time; null while the clock stands.")
    paused = models.BooleanField(default=False)
    timeline = models.PositiveIntegerField(default=0, help_text="Rises when an input may have turned the clock back.")
    wait = models.JSONField(
        null=True,
        help_text="Of a last command that waited: id, end of its playing, and steps finished before.",
    )

    step_id = models.CharField(max_length=100, blank=True)
    finished_steps = models.JSONField(default=dict, help_text="The wall-clock time of each, by step id.")
    predictions = models.JSONField(default=dict, help_text="The choice that the learner made, by step id.")
    revealed_steps = models.JSONField(default=list, help_text="Those whose explanation has been opened.")
    hints_shown = models.JSONField(default=dict, help_text="How many, by step id.")
    completed_at = models.DateTimeField(null=True, help_text="Outlives a reset.")
    updated_at = models.DateTimeField(auto_now=True)

    # For an instructor's board.
    step_since_ms = models.BigIntegerField(default=0, help_text="Wall-clock time of turning to the step.")
    active_ms = models.BigIntegerField(default=0, help_text="Wall-clock time of the last input.")
    hints_used = models.PositiveIntegerField(default=0, help_text="Outlives a reset.")
    unmet_goals = models.JSONField(default=list, help_text="Of the step on show.")
    mistake = models.CharField(max_length=100, blank=True, default="", help_text="The id of a wrong attempt.")
    last_error = models.CharField(max_length=300, blank=True, default="", help_text="If the last command failed.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["learner", "slug", "number"], name="one_attempt_of_a_number"),)

    @cached_property
    def lesson(self) -> Lesson | None:
        """The first use may need the database."""
        return stored_lesson(self.lesson_version_id) if self.lesson_version_id else None

    def with_lesson(self) -> Self:
        """Loads `lesson` now, so that the event loop can use it."""
        _ = self.lesson
        return self

    @property
    def is_asleep(self) -> bool:
        """The clock stands, though the learner has not paused it."""
        return not self.paused and self.anchor_ms is None

    @property
    def playing_id(self) -> str:
        """Of the command that its tabs are still playing, if any."""
        return str(self.wait["id"]) if self.wait and wall_clock_ms() < self.wait["ends_ms"] else ""

    @property
    def running_ms(self) -> int:
        return 0 if self.anchor_ms is None else max(wall_clock_ms() - self.anchor_ms, 0)

    @property
    def now_ms(self) -> int:
        return self.clock_ms + min(self.running_ms, MAX_CATCH_UP_MS)

    def turn_to(self, step_id: str) -> None:
        self.step_id, self.step_since_ms = step_id, wall_clock_ms()
        self.mistake = self.last_error = ""
        # Most often true, and then the next look has nothing to correct.
        steps = self.lesson.steps if self.lesson and step_id not in self.finished_steps else []
        self.unmet_goals = [goal.id for step in steps if step.id == step_id for goal in step.goals]

    def set_clock(self, time_ms: int, *, running: bool = True) -> None:
        self.clock_ms = time_ms
        self.anchor_ms = wall_clock_ms() if running and not self.paused else None


class Part(models.Model):
    """One save of a part of a sandbox, such as its cluster or files: a snapshot, or a delta on the rows before it.

    It counts from `since_version` on, until the part's next snapshot.
    """

    attempt = models.ForeignKey(Attempt, models.CASCADE)
    name = models.CharField(max_length=20)
    since_version = models.PositiveBigIntegerField()
    until_version = models.PositiveBigIntegerField(null=True)
    data = models.BinaryField()


class JournalEntry(models.Model):
    """One input and what it printed. Writes to the cluster name its `command_id` as their cause."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="journal")
    command_id = models.CharField(max_length=64)
    version = models.PositiveBigIntegerField()
    time_ms = models.BigIntegerField()
    status = models.IntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    terminal = models.CharField(
        max_length=64, default="", help_text="The one that shows the output. Empty for the first."
    )
    input = models.JSONField()
    output = models.JSONField()
    step_id = models.CharField(max_length=100, null=True, help_text="The step on show. Null if it was not recorded.")
    unmet_goals = models.JSONField(null=True, help_text="Of that step, just after the input.")
    is_large = models.BooleanField(default=False, help_text="Only the newest large entries are kept whole.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["attempt", "command_id"], name="a_command_runs_once"),)
        indexes = (models.Index(fields=["attempt", "version"]),)


class EarlierState(models.Model):
    """The state before a change: the parts that stood at `version`, at the entry's time."""

    attempt = models.ForeignKey(Attempt, models.CASCADE)
    entry = models.OneToOneField(JournalEntry, models.CASCADE)
    label = models.CharField(max_length=200, help_text="The change, as the history lists it.")
    version = models.PositiveBigIntegerField()
    undone_at = models.PositiveBigIntegerField(null=True, help_text="The version of the `UndoneState` that has it.")


class UndoneState(models.Model):
    """The state that an Undo left, for Redo. The next change drops it."""

    attempt = models.ForeignKey(Attempt, models.CASCADE)
    label = models.CharField(max_length=200, help_text="The earliest change that was undone.")
    version = models.PositiveBigIntegerField()
    time_ms = models.BigIntegerField()


class StepStart(models.Model):
    """The state before the first change that was made while a step was on show."""

    attempt = models.ForeignKey(Attempt, models.CASCADE)
    step_id = models.CharField(max_length=100)
    number = models.PositiveIntegerField(help_text="The step's place in its lesson.")
    version = models.PositiveBigIntegerField()
    time_ms = models.BigIntegerField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["attempt", "step_id"], name="a_step_starts_once"),)
