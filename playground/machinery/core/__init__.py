"""Reading the core types: conditions, pod specs, resources, taints and node affinity."""
