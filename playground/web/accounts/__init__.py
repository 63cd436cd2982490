"""Signing in, instructors and their invitations."""
