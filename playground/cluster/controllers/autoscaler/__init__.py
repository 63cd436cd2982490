"""The horizontal pod autoscaler."""
