"""Classes, assignments and the live board."""
