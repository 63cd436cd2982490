"""podman and docker: one program, which answers in the words of the name that it was called by."""
