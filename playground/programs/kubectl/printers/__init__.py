"""The ways in which kubectl shows objects."""
