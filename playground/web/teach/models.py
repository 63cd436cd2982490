"""Classes, who is in them, and what they are to do."""

from django.conf import settings
from django.db import models

from playground.web.learn.models import Learner
from playground.web.teach import codes

LONGEST_CLASS_NAME = 100
LONGEST_NAME = 60


class Classroom(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="classrooms")
    name = models.CharField(max_length=LONGEST_CLASS_NAME)
    code = models.CharField(max_length=codes.LENGTH, unique=True, default=codes.new_code)
    is_open = models.BooleanField(default=True, help_text="Whether the code lets anybody join.")

    @property
    def spelled_code(self) -> str:
        return codes.spelled(self.code)


class Origin(models.TextChoices):
    """Where a member's work comes from.

    An instructor may recover only work that began in their class and stayed in it.
    """

    CLASS = "class"
    ACCOUNT = "account"
    EARLIER_WORK = "earlier-work"
    OTHER_INSTRUCTOR = "other-instructor"


class Membership(models.Model):
    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="memberships")
    learner = models.ForeignKey(Learner, models.CASCADE, related_name="memberships")
    name = models.TextField(help_text="As typed, with a number if the class had that name already.")
    origin = models.CharField(max_length=20, choices=Origin)
    joined_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["classroom", "learner"], name="a_learner_joins_once"),)


class Assignment(models.Model):
    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="assignments")
    slug = models.SlugField(max_length=100)
    due_at = models.DateTimeField(null=True, blank=True)
    hints = models.BooleanField(default=True)
    fixes = models.BooleanField(default=True)
    solutions = models.BooleanField(default=True)

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint(fields=["classroom", "slug"], name="a_lesson_is_assigned_once"),)
