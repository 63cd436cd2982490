"""What can be typed in a terminal or run in a container."""
