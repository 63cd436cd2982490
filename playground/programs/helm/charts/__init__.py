"""Charts as files: reading, packing and checking them, and working out their values."""
