"""A cluster, files and a shell as one value, and running input on it."""
