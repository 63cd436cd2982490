"""The runtime in which containers behave: they run their commands, exit, crash, log and answer probes."""
