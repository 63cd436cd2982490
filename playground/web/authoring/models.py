"""An instructor's exercises: the draft of each, and the version that learners get."""

from django.conf import settings
from django.db import models

from playground.web.learn.models import LessonVersion

LONGEST_TITLE = 200


class Exercise(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="exercises")
    slug = models.SlugField(max_length=100, unique=True, help_text="Has an underscore, as no folder's name does.")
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
