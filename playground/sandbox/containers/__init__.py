"""Runs the commands of simulated containers in the sandboxed shell."""
