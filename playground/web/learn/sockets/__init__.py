"""The socket of an open workspace: it passes messages to the service, and keeps the page up to date."""
