"""Kustomize 5.7, as kubectl carries it. `build.build` is the way in."""
