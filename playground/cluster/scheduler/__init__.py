"""kube-scheduler: a queue, a cycle that filters and scores nodes, and the plugins that hold the rules."""
