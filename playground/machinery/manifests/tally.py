"""Bounds the work of reading one file, however it is cut into documents."""

from playground.machinery.manifests.errors import ManifestSyntaxError

MAX_VALUES = 250_000
DOCUMENT_VALUES = 10
"""What starting a document counts as."""


class ValueCount:
    def __init__(self) -> None:
        self._values = 0

    def add(self, values: int) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            raise ManifestSyntaxError(f"exceeded the playground's limit of {MAX_VALUES} values in one file")
