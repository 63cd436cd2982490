"""An instructor's exercises: the draft of each, and the version that learners get."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy

from playground.web.learn.models import LessonVersion

LONGEST_TITLE = 200


class Exercise(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="exercises")
    slug = models.SlugField(max_length=100, unique=True, help_text="Has an underscore, as no folder's name does.")
    name = models.CharField(max_length=100, help_text="Of the folder in its zip.")
    title = models.CharField(max_length=LONGEST_TITLE)
    revision = models.PositiveIntegerField(default=1, help_text="Rises with each save, for the optimistic check.")
    published = models.ForeignKey(LessonVersion, models.PROTECT, null=True, related_name="+")
    published_revision = models.PositiveIntegerField(null=True)
    updated_at = models.DateTimeField(auto_now=True)

    @property
    def has_unpublished_changes(self) -> bool:
        return self.revision != self.published_revision


class DraftFile(models.Model):
    """One file of the lesson's folder, byte for byte."""

    exercise = models.ForeignKey(Exercise, models.CASCADE, related_name="files")
    name = models.CharField(max_length=1000)
    content = models.BinaryField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["exercise", "name"], name="one_file_of_a_name"),)


class Occasion(models.TextChoices):
    PUBLISHED = "published", gettext_lazy("The published files")
    PUBLISHED_BEFORE = "published-before", gettext_lazy("Files that were published earlier")
    REPLACING = "replacing", gettext_lazy("Before a zip replaced all files")
    RESTORING = "restoring", gettext_lazy("Before going back to an earlier draft")
    REMOVING = "removing", gettext_lazy("Before a file or a language was removed")
    COMMANDS = "commands", gettext_lazy("Before commands or starting files were replaced")
    GOALS = "goals", gettext_lazy("Before goals were removed")
    OVERWRITING = "overwriting", gettext_lazy("Before one tab overwrote what another had saved")


class EarlierDraft(models.Model):
    exercise = models.ForeignKey(Exercise, models.CASCADE, related_name="earlier")
    occasion = models.CharField(max_length=20, choices=Occasion)
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-id",)


class EarlierFile(models.Model):
    draft = models.ForeignKey(EarlierDraft, models.CASCADE, related_name="files")
    name = models.CharField(max_length=1000)
    content = models.BinaryField()
