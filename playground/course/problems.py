"""What is wrong with a lesson, and where."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

MAX_PROBLEMS = 50
"""The most that are reported for one file. Each costs a search for a similar name."""


class Problem(NamedTuple):
    path: Path
    line: int
    """0 for what has no lines, such as a zip."""
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}" if self.line else f"{self.path}: {self.message}"

    def inside(self, folder: Path) -> "Problem":
        return self._replace(path=folder / self.path)


class LessonError(Exception):
    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that suggests what to write instead of a name that is not among `choices`."""
    choices = list(choices)
    if close := get_close_matches(word, choices, n=1):
        return f'Did you mean "{close[0]}"?'
    return f"Use one of: {', '.join(choices)}." if choices else "Remove it."
