from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save, pre_delete


class TeachConfig(AppConfig):
    name = "playground.web.teach"

    def ready(self) -> None:
        # These need the models, which are loaded only now.
        from playground.web.accounts.signals import listing, merging
        from playground.web.authoring.models import Exercise
        from playground.web.learn import access
        from playground.web.teach import assignments, roster

        access.OFFER_SOURCES.append(assignments.assigned_exercise)
        access.TERM_SOURCES.append(assignments.assigned_by)
        merging.connect(roster.move_memberships)
        listing.connect(roster.kept_for)
        pre_delete.connect(assignments.withdraw, Exercise)
        # Use signals, because these rows are also deleted with their class, and a class with its owner's account.
        for signal in (post_save, post_delete):
            signal.connect(assignments.announce_terms, self.get_model("Assignment"))
            signal.connect(assignments.announce_membership, self.get_model("Membership"))
