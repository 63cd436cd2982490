"""nginx: the reading and checking of its configuration, and its answers."""
