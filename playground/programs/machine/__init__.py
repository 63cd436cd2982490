"""Programs for logging into a machine and looking after it."""
