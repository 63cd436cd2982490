"""What the cluster looks like to a learner, derived from its state."""
