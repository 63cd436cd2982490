"""curl, wget, nc and nslookup, for the terminal and for containers."""
