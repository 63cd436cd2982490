"""Reading the core types, for the server and its clients alike."""
