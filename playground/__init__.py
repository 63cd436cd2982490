"""A web playground that teaches Kubernetes on a simulated cluster."""
