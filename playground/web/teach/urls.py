from django.urls import path

from playground.web.teach.board import BoardSocket
from playground.web.teach.views import assignments, classes, learners, members
from playground.web.teach.watch import WatchSocket

_CLASS = "teach/classes/<int:class_id>/"
_ASSIGNMENT = "teach/assignments/<int:assignment_id>/"
_WORK = f"{_ASSIGNMENT}learners/<int:member_id>/"

urlpatterns = [
    path("teach/", classes.home, name="teach"),
    path(_CLASS, classes.overview, name="class"),
    path(f"{_CLASS}projector/", classes.projector, name="projector"),
    path(f"{_CLASS}code/", classes.change_code, name="change-code"),
    path(f"{_CLASS}rename/", classes.rename, name="rename-class"),
    path(f"{_CLASS}delete/", classes.delete, name="delete-class"),
    path(f"{_CLASS}results.csv", classes.export, name="results"),
    path(f"{_CLASS}assign/", assignments.assign, name="assign"),
    path(_ASSIGNMENT, assignments.board, name="board"),
    path(f"{_ASSIGNMENT}terms/", assignments.change, name="terms"),
    path(f"{_ASSIGNMENT}remove/", assignments.unassign, name="unassign"),
    path(_WORK, assignments.watch, name="watch"),
    path("teach/learners/<int:member_id>/", members.overview, name="member"),
    path("teach/learners/<int:member_id>/remove/", members.remove, name="remove-member"),
    path("classes/", learners.classes, name="classes"),
    path("classes/<int:class_id>/leave/", learners.leave, name="leave-class"),
    path("join/<str:code>/", learners.join, name="join"),
    path("recover/<slug:token>/", learners.recover, name="recover"),
]
sockets = [
    path(f"{_ASSIGNMENT}socket/", BoardSocket.as_asgi(), name="board"),
    path(f"{_WORK}socket/", WatchSocket.as_asgi(), name="watch"),
]
