"""How a sandbox is stored."""
