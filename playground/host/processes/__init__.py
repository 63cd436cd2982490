"""Scripts that go on between commands, as data: what a container runs."""
