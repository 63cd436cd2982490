"""The kinds that configure admission: webhooks and policies."""
