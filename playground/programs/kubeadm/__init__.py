"""`kubeadm`: tokens, certificates, and setting up, joining, resetting and upgrading machines."""
