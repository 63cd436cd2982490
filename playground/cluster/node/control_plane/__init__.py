"""What the control plane's containers, as they run now, do for the cluster."""
