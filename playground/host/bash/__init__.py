"""bashkit, the interpreter behind every shell: its limits, its state, and where it differs from bash."""
