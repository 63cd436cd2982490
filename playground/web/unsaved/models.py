from django.db import models

from playground.web.learn.models import Attempt


class UnsavedText(models.Model):
    """What one tab held in one opening of the editor. It stands beside the sandbox, so Undo and Reset leave it."""

    attempt = models.ForeignKey(Attempt, models.CASCADE)
    key = models.CharField(max_length=64, help_text="Chosen by the tab.")
    revision = models.PositiveIntegerField(help_text="Rises with each change, so that a late request changes nothing.")
    editor_id = models.CharField(max_length=100, blank=True)
    keys = models.CharField(max_length=4, help_text="`vim` or `nano`.")
    path = models.TextField()
    content = models.BinaryField(help_text="UTF-8. PostgreSQL's text cannot hold NUL.")
    base = models.PositiveBigIntegerField(help_text="The checksum of the file's text that it was made from.")
    settled_by = models.JSONField(default=list, help_text="Ids of the inputs that save or discard it, if all succeed.")
    is_dropped = models.BooleanField(default=False, help_text="Emptied, and kept a while against a late request.")
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["attempt", "key"], name="one_unsaved_text_for_a_key"),)
