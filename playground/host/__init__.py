"""One machine or container: its files, users, processes and shell."""
