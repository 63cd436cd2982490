"""Programs for the project's own upkeep."""
