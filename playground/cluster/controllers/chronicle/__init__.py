"""The writes that matter to a pod's story, each tied to the one that explains it."""
