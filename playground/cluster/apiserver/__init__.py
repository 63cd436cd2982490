"""The API server: storage, decoding, patches, admission, selectors and quantities."""
