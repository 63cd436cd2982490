"""Suggesting goals to an author, from what differs between a task's start and its solution."""
