"""The usual Unix utilities, where bashkit lacks one or its own would answer wrongly."""
