"""Attempts in the database. Everything here is synchronous, and each change is one transaction."""
