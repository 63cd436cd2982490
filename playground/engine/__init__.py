"""Learners' input runs in these processes alone. `tasks` is their side, and needs no Django."""
