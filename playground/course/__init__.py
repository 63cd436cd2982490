"""The lesson format, its loading and its checks."""
