from django.urls import include, path

from playground.web.authoring.views import history, release, shelf, terminal, writing

of_one_exercise = [
    path("", shelf.resume, name="exercise"),
    path("start/", terminal.commands, {"stage": "start"}, name="exercise-start"),
    path("solution/", terminal.commands, {"stage": "solution"}, name="exercise-solution"),
    path("goals/", terminal.goals, name="exercise-goals"),
    path("<slug:stage>/file/", terminal.bench_file, name="exercise-bench-file"),
    path("text/", writing.text, name="exercise-text"),
    path("files/", writing.files, name="exercise-files"),
    path("files/remove/", writing.remove_file, name="exercise-remove-file"),
    path("publish/", release.publish, name="exercise-publish"),
    path("try/", release.trial, name="exercise-trial"),
    path("download/", shelf.download, name="exercise-download"),
    path("upload/", shelf.upload, name="exercise-upload"),
    path("earlier/", history.earlier_drafts, name="exercise-earlier"),
    path("earlier/<int:number>/", history.earlier_draft, name="exercise-earlier-draft"),
    path("delete/", shelf.delete, name="exercise-delete"),
]
urlpatterns = [
    path("teach/exercises/", shelf.exercises, name="exercises"),
    path("teach/exercises/<slug:slug>/", include(of_one_exercise)),
]
