"""Values, durations and JSON errors, written and read as Go does."""
