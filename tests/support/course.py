"""The built-in course, loaded once for all tests, since that takes most of a second."""

from playground.course.format.loading import load_course

LESSONS = load_course().lessons


def changed(lesson, **fields):
    """`model_copy` would bring along the digest, if an earlier test had asked for it."""
    return type(lesson)(**{name: getattr(lesson, name) for name in type(lesson).model_fields} | fields)
