"""Signals through which other apps take part in merging and deleting a learner's work."""

from django.dispatch import Signal

# Sent with `source` and `target`, both Learners, inside the transaction that folds the first into the second.
merging = Signal()

# Sent with `learner`. A receiver returns translated lines that name what it keeps for them, such as their classes.
listing = Signal()
