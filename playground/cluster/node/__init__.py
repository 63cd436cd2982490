"""The kubelets: nodes, their faults, and the life of the pods bound to them."""
