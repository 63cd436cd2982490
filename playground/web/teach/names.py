"""The names that learners give themselves. A name is a label for the instructor, and never a key to anything."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import count

from playground.web.accounts.names import JOINERS

# Characters that show as blanks, although Unicode counts them as letters or symbols.
_FILLERS = "\u115f\u1160\u3164\uffa0\u2800"


def tidied(typed: str) -> str:
    """One line, without invisible characters or those that change the text's direction. Empty if nothing would show."""
    kept = "".join(it for it in unicodedata.normalize("NFC", typed) if it.isspace() or not _is_invisible(it))
    return " ".join(kept.split()) if any(unicodedata.category(it)[0] in "LNPS" for it in kept) else ""


def folded(name: str) -> str:
    """Equal for names that a reader would take for the same."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(it for it in letters if not (it.isspace() or it in JOINERS))


@lru_cache(maxsize=4096)
def sort_key(name: str) -> str:
    """Seat 2 comes before seat 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(10), folded(name))


def distinct(name: str, others: Iterable[str]) -> str:
    taken = set(map(folded, others))
    candidates = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(it for it in candidates if folded(it) not in taken)


def _is_invisible(character: str) -> bool:
    is_control = unicodedata.category(character) in ("Cc", "Cf")
    return character in _FILLERS or (is_control and character not in JOINERS)
