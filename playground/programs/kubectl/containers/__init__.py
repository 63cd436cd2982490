"""What the verbs that reach into a container share."""
