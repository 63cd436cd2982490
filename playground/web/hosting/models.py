from django.db import models


class SecretKey(models.Model):
    """The one key that signed this database's sessions. A server with another would sign everybody out."""

    digest = models.CharField(max_length=64)
    generated = models.TextField(blank=True, help_text="The key itself, unless it came from PLAYGROUND_SECRET_KEY.")
