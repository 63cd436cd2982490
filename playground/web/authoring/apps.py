from django.apps import AppConfig
from django.db.models.signals import pre_delete


class AuthoringConfig(AppConfig):
    name = "playground.web.authoring"

    def ready(self) -> None:
        # These need the models, which are loaded only now.
        from playground.web.accounts.signals import listing
        from playground.web.authoring import benches, library
        from playground.web.learn import access

        access.OFFER_SOURCES.append(benches.own_offer)
        listing.connect(library.kept_for)
        pre_delete.connect(benches.clear_away, self.get_model("Exercise"))
