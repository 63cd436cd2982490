"""The studio's side of a worker process: all that reads a draft's files or runs its commands. It needs no Django."""
