"""Who works on a host."""

HOME = "/home/learner"
