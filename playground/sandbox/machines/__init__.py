"""The machines as shells see them."""
