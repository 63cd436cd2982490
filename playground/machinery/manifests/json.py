"""JSON, within the limits that hold for a manifest."""

from typing import Any

from playground.limits import Limits
from playground.machinery.go.json_syntax import JsonError, JsonReader
from playground.machinery.manifests.errors import ManifestSyntaxError, too_deep
from playground.machinery.manifests.tally import DOCUMENT_VALUES, ValueCount


class BoundedJsonReader(JsonReader):
    def __init__(self, text: str, limits: Limits) -> None:
        super().__init__(text)
        self._limits = limits
        self._tally = ValueCount()

    def check(self, first: str, depth: int) -> None:
        self._tally.add(1 if depth else DOCUMENT_VALUES)
        if depth >= self._limits.yaml_depth and first in ("{", "["):
            raise too_deep(self._limits)


def load_json(text: str, limits: Limits) -> Any:
    """The one value that the text holds."""
    try:
        return BoundedJsonReader(text, limits).read_whole()
    except JsonError as error:
        raise ManifestSyntaxError(str(error)) from None
