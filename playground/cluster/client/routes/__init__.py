"""The API by URL: one table of routes turns a method, a path and a body into calls of a `Client`."""
