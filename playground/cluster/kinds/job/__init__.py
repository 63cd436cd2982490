"""The Job kind."""
