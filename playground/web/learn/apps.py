from django.apps import AppConfig
from django.conf import settings

from playground.web.catalogues import compile_catalogues


class LearnConfig(AppConfig):
    name = "playground.web.learn"

    def ready(self) -> None:
        compile_catalogues(settings.LOCALE_PATHS[0])
