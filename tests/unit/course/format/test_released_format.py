"""An attempt finds its lesson by digest, so a lesson of release 0.1 must keep the one that it had."""

from playground.course.format.lesson import Lesson

POD = {
    "script": "true",
    "kind": "Pod",
    "namespace": "a",
    "name": "b",
    "selector": "c",
    "count": 1,
    "labels": "d",
    "annotations": {"e": "f"},
    "fields": {".g": "h"},
    "owner": "none",
    "status": "Running",
    "nodes": ["i"],
    "beside": "j",
}
GOALS = [
    POD | {"id": "a", "after_recreating": True, "after_draining": ["k"]},
    {"id": "b", "kind": "Deployment", "owner": "none", "allowed_nodes": ["l"]},
    {"id": "c", "kind": "Node", "owner": "none", "taints": ["m"], "no_taints": ["n"]},
]


def test_a_lesson_with_every_released_field_of_a_goal_keeps_its_digest():
    lesson = Lesson(format=1, minutes=1, slug="a", texts={}, steps=[{"id": "a", "goals": GOALS}])
    assert lesson.digest == "988fbe59635c1400c2c830c11a406eaebe6632bcb2cd218f0d0906f6b2d9d6f3"
