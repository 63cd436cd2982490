"""Keys and certificates: real ones, made the same each time from a seed."""
