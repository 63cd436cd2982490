"""The lesson format: its schemas, and reading, rendering and zipping a lesson's files."""
