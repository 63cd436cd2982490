"""Lessons: their format, running and grading them, checking them, and suggesting goals to their authors."""
