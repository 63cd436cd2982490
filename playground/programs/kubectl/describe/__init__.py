"""The reports of `kubectl describe`."""
