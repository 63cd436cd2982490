"""A terminal: its state, what each input does to it, and the jobs that hold it."""
