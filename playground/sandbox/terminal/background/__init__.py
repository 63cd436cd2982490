"""Commands that were started with `&`, and go on between inputs."""
