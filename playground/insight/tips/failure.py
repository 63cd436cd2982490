"""What a tip's rule can look at: the error, and what kubectl was really given."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from playground.limits import Limits
from playground.machinery.manifests.yaml import ManifestSyntaxError, load_documents
from playground.machinery.objects import Json
from playground.programs.kubectl import dispatch
from playground.programs.kubectl.flags import FlagError, Flags, parse
from playground.sandbox.invocation import Invocation
from playground.sandbox.sandbox import Sandbox

LIKENESS = 0.75
LONGEST_WORD = 253


@dataclass
class FailedCommand:
    sandbox: Sandbox
    invocation: Invocation

    @property
    def error(self) -> str:
        return self.invocation.stderr

    @property
    def limits(self) -> Limits:
        return self.sandbox.cluster.api.limits

    @cached_property
    def found(self) -> dispatch.Found:
        return dispatch.find(self.invocation.args)

    @cached_property
    def parsed(self) -> tuple[Flags, list[str]]:
        """The flags and the other words; none of either if the command line cannot be read."""
        try:
            return parse(self.found.words, self.found.flags)[:2]
        except FlagError:
            return Flags({}), []

    @cached_property
    def texts(self) -> list[str]:
        return [content.decode("utf-8-sig", errors="replace") for content in self.invocation.manifests.values()]

    @cached_property
    def documents(self) -> list[Json]:
        """The objects in the manifests, up to any syntax error."""
        documents = []
        for content in self.invocation.manifests.values():
            with suppress(ManifestSyntaxError):
                for document in load_documents(content, self.limits):
                    items = document.get("items") if isinstance(document, dict) else None
                    documents += items if isinstance(items, list) else [document]
        return [document for document in documents if isinstance(document, dict)]


def nearest(word: str, options: Iterable[str]) -> str | None:
    """The option that the word is most likely a typo of."""
    if len(word) > LONGEST_WORD:
        return None
    by_lower, word = {option.lower(): option for option in options}, word.lower()
    swapped = [option for option in by_lower if len(word) > 2 and sorted(option) == sorted(word)]
    matches = get_close_matches(word, swapped, 1, 0.6) or get_close_matches(word, by_lower, 1, LIKENESS)
    return by_lower[matches[0]] if matches else None
