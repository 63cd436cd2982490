"""Text that a learner has typed into the editor and not saved to a file."""
