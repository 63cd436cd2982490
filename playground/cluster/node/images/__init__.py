"""Image references, and the catalogue that says what is behind each."""
