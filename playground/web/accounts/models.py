"""What is stored beside Django's own users."""

from django.contrib.auth.models import User
from django.db import models

from playground.web.learn.models import Learner


class Account(models.Model):
    """Makes user names unique whatever their case. SQLite can do that only for ASCII."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True)
    folded_name = models.TextField(unique=True)


class Link(models.Model):
    """A one-time link that has not been used yet."""

    digest = models.CharField(max_length=64, unique=True, help_text="Of the token, which is not stored.")
    purpose = models.CharField(max_length=20)
    issuer = models.ForeignKey(User, models.CASCADE, null=True)
    learner = models.ForeignKey(Learner, models.CASCADE, null=True, help_text="Whose work the link opens.")
    note = models.CharField(max_length=100, blank=True)
    expires_at = models.DateTimeField()


class Tally(models.Model):
    """The tries that a throttle has counted against one key."""

    digest = models.CharField(primary_key=True, max_length=64)
    tries = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)


class Shelf(models.Model):
    """Holds an account's second attempt at a lesson, under a learner that no session has."""

    learner = models.OneToOneField(Learner, models.CASCADE, primary_key=True)
    owner = models.ForeignKey(User, models.CASCADE)
