"""What the verbs that change objects have in common."""
