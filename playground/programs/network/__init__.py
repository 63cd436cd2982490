"""The network tools, for the terminal and for containers. Each speaks as the build that its host would have."""
