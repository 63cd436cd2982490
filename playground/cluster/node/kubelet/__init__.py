"""The kubelets: they report on their nodes, and have the runtime run their pods."""
