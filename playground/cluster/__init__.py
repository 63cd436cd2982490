"""Kubernetes, simulated. It is deterministic and knows no lesson."""
