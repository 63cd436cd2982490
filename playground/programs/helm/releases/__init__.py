"""Releases: what is rendered, what is stored, and how the cluster is brought in line."""
