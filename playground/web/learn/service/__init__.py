"""Applies inputs to attempts and tells subscribers. It needs no page and no socket."""
