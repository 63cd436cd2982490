"""The API server: requests, the registry, the write pipeline and the store. It is handed its kinds and plugins."""
