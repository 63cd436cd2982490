"""The node lifecycle controller: it notices silent nodes, and turns a node's conditions into taints."""
