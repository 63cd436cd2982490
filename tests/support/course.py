"""The built-in course, loaded once for all tests, since that takes most of a second."""

from playground.course.format.loading import load_course

LESSONS = load_course().lessons
