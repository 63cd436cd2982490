"""Grading a learner's sandbox: the goals, their trials on copies, and the safeguards."""
