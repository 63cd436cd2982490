"""The container runtime: a simulated one, and an inert one in which nothing runs."""
