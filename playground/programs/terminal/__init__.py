"""Programs that need the terminal: its jobs, its editor or its API client."""
