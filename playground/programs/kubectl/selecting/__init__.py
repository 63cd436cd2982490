"""Which objects a command line means, by their types and names or by files."""
