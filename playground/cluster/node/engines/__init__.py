"""What podman and docker keep on a machine, and run on the simulated runtime, unknown to Kubernetes."""
