"""`check-lessons`: whether a lesson does what it says, and whether its tasks can be cheated."""
