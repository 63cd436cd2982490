"""The machines behind the nodes: their files, their systemd units and their journals."""
