"""Helm 4.2. `main.run` is the way in."""
