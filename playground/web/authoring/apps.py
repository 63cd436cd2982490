from typing import Any

from django.apps import AppConfig
from django.db.models.signals import pre_delete
from django.utils.translation import gettext


class AuthoringConfig(AppConfig):
    name = "playground.web.authoring"

    def ready(self) -> None:
        from playground.web.accounts.signals import listing
        from playground.web.authoring import benches
        from playground.web.authoring.library import withdrawn
        from playground.web.authoring.models import Exercise
        from playground.web.learn import access
        from playground.web.learn.models import Learner

        def withdraw(instance: Exercise, **_: Any) -> None:
            withdrawn.send(Exercise, slug=instance.slug)
            benches.clear_away(instance)

        def name_exercises(learner: Learner, **_: Any) -> list[str]:
            titles = Exercise.objects.filter(owner__learner=learner).order_by("id").values_list("title", flat=True)
            return [gettext("Your exercise “%(title)s”") % {"title": title} for title in titles]

        access.LESSON_SOURCES.append(benches.own_lesson)
        pre_delete.connect(withdraw, Exercise, weak=False)
        listing.connect(name_exercises, weak=False)
