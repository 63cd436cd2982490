"""The HTML of a workspace, as swaps of what has changed."""
