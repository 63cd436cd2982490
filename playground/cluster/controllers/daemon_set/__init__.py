"""The DaemonSet controller: a pod on every node that the template fits."""
