"""What is wrong with a pod or a machine, and the evidence."""
