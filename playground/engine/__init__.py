"""The worker processes, in which all of learners' and authors' input runs. It needs no Django."""
