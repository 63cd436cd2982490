"""The parts of `suggest`: what differs between two clusters, and the goals that say so."""
