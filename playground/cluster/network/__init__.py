"""What cluster DNS, kube-proxy and a network plugin would decide. No packet is ever sent."""
