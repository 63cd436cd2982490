"""What a new cluster holds, and the steps that put it there."""
