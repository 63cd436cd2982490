from django.urls import path

from playground.web.authoring import views

urlpatterns = [path("teach/exercises/", views.exercises, name="exercises")]
